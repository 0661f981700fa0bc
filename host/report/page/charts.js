// Small builders of Vega specifications.
const INK = "#1d2330";
const CONFIG = {
  axis: { gridColor: "#eceef3", labelFontSize: 12, titleFontSize: 13, titleFontWeight: "normal" },
  legend: { labelFontSize: 12, titleFontSize: 12, labelLimit: 520, symbolOpacity: 1 },
  title: { fontSize: 13, anchor: "start" },
};

function draw(parent, specification, renderer = "svg") {
  const container = parent.appendChild(document.createElement("div"));
  new vega.view.View(vega.parser.parse({ padding: 5, ...specification }, CONFIG), { container, renderer }).runAsync();
}

function extent(values) {
  return values.reduce(([low, high], v) => [Math.min(low, v), Math.max(high, v)], [Infinity, -Infinity]);
}

// 1, 2 and 5 in each decade where there is room, and always at least two ticks.
function logTicks([low, high]) {
  const decades = Math.log10(high / low);
  const mantissas = decades > 3 ? [1] : decades > 1 ? [1, 2, 5] : decades > 0.5 ? [1, 1.5, 2, 3, 5, 7]
    : [1, 1.2, 1.4, 1.6, 1.8, 2, 2.4, 2.8, 3.2, 3.6, 4, 4.5, 5, 6, 7, 8, 9];
  const ticks = [];
  for (let power = Math.floor(Math.log10(low)); 10 ** power <= high; power += Math.ceil(decades / 10)) {
    ticks.push(...mantissas.map((mantissa) => Number(`${mantissa}e${power}`)));
  }
  return ticks.filter((tick) => tick >= low && tick <= high);
}

function scaleAndAxis(name, axis, values) {
  const [low, high] = extent(values);
  const domain = axis.log ? [low / 1.2, high * 1.2] : [low, high];
  const distinct = [...new Set(values)];
  const ticks = axis.ticksAtData && distinct.length <= 12 ? distinct : axis.log && logTicks(domain);
  return [
    { name, type: axis.log ? "log" : "linear", domain, zero: false, nice: !axis.log && name === "y",
      range: name === "x" ? "width" : "height" },
    { scale: name, orient: name === "x" ? "bottom" : "left", title: axis.title, grid: true,
      labelOverlap: true, ...(ticks ? { values: ticks } : { tickCount: 7 }),
      encode: { labels: { update: { text: { signal: "format(datum.value, abs(datum.value) < 1e-3 && datum.value ? '.2~e' : '.5~g')" } } } } },
  ];
}

const LAYER_STYLES = {
  band: (paint) => ["area", { y2: { scale: "y", field: "y2" }, fill: paint, fillOpacity: { value: 0.13 } }],
  line: (paint) => ["line", { stroke: paint, strokeWidth: { value: 1.8 } }],
  dashes: (paint) => ["line", { stroke: paint, strokeWidth: { value: 1.4 }, strokeDash: { value: [6, 4] } }],
  dots: (paint) => ["symbol", { stroke: paint, size: { value: 40 }, fill: [{ test: "datum.hollow", value: "white" }, paint] }],
  cloud: (paint) => ["symbol", { fill: paint, size: { value: 22 }, fillOpacity: { value: 0.45 } }],
};

// A layer is {style, rows}, and a row is {series, x, y} with perhaps y2, hollow and tooltip.
// `colours` maps each series to its colour. Rows that an axis cannot show are left out.
function xyChart(parent, { title, x, y, layers, colours, legendTitle, width = 430, height = 300, legendBelow }) {
  const showable = (value) => Number.isFinite(value) && (!y.log || value > 0);
  layers = layers.map(({ style, rows }) => ({
    style, rows: rows.filter((row) => showable(row.y) && (style !== "band" || showable(row.y2))),
  }));
  const rows = layers.flatMap((layer) => layer.rows);
  if (rows.length === 0) return;
  const [xScale, xAxis] = scaleAndAxis("x", x, rows.map((row) => row.x));
  const [yScale, yAxis] = scaleAndAxis("y", y, rows.flatMap((row) => [row.y, row.y2 ?? row.y]));
  const series = [...colours.keys()].filter((name) => rows.some((row) => row.series === name));
  const position = { x: { scale: "x", field: "x" }, y: { scale: "y", field: "y" }, tooltip: { field: "tooltip" } };
  draw(parent, {
    width, height, title,
    data: layers.map((layer, index) => ({ name: `layer${index}`, values: layer.rows })),
    scales: [xScale, yScale, { name: "colour", type: "ordinal", domain: series, range: series.map((name) => colours.get(name)) }],
    axes: [xAxis, yAxis],
    legends: [{ fill: "colour", title: legendTitle, orient: legendBelow ? "bottom" : "right" }],
    marks: layers.map((layer, index) => {
      const [type, look] = LAYER_STYLES[layer.style]({ scale: "colour", field: "series" });
      return {
        type: "group", from: { facet: { name: "series", data: `layer${index}`, groupby: "series" } },
        marks: [{ type, from: { data: "series" }, encode: { enter: { ...position, ...look } } }],
      };
    }),
  });
}

function heatMap(parent, map, { title, values, domain, scheme }) {
  const [width, height] = [270, 250];
  const cells = values.map((value, index) => ({ value, column: index % map.columns, row: Math.floor(index / map.columns) }));
  const [xScale, xAxis] = scaleAndAxis("x", { title: "x" }, map.x);
  const [yScale, yAxis] = scaleAndAxis("y", { title: map.y_name }, map.y);
  draw(parent, {
    width, height, title,
    data: [{ name: "cells", values: cells }],
    scales: [xScale, { ...yScale, nice: false }, { name: "colour", type: "linear", zero: false, domain, range: { scheme } }],
    axes: [xAxis, yAxis].map((axis) => ({ ...axis, grid: false })),
    legends: [{ fill: "colour", type: "gradient", gradientLength: height, gradientThickness: 10, offset: 6, format: ".2~g" }],
    marks: [{
      type: "rect", from: { data: "cells" },
      encode: { enter: {
        x: { signal: `floor(datum.column * ${width / map.columns})` },
        x2: { signal: `floor((datum.column + 1) * ${width / map.columns})` },
        y: { signal: `${height} - floor(datum.row * ${height / map.rows})` },
        y2: { signal: `${height} - floor((datum.row + 1) * ${height / map.rows})` },
        fill: { scale: "colour", field: "value" },
      } },
    }],
  }, "canvas");
}
