// Small builders of Vega specifications.
const INK = "#1d2330";
const CONFIG = {
  axis: { gridColor: "#eceef3", labelFontSize: 12, titleFontSize: 13, titleFontWeight: "normal" },
  legend: { labelFontSize: 12, titleFontSize: 12, labelLimit: 520, symbolOpacity: 1 },
  title: { fontSize: 13, anchor: "start" },
};

const viewOf = (specification, options) => new vega.View(vega.parse({ padding: 5, ...specification }, CONFIG), options);

function extent(values) {
  return values.filter((v) => v !== null).reduce(([low, high], v) => [Math.min(low, v), Math.max(high, v)], [Infinity, -Infinity]);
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
  const labelled = axis.labels && distinct.filter((_, k) => k % Math.ceil(distinct.length / 5) === 0);
  const ticks = labelled ?? (axis.ticksAtData && distinct.length <= 12 ? distinct : axis.log && logTicks(domain));
  const label = axis.labels ? `${JSON.stringify(axis.labels)}[datum.value]`
    : "format(datum.value, abs(datum.value) < 1e-3 && datum.value ? '.2~e' : '.5~g')";
  return [
    { name, type: axis.log ? "log" : "linear", domain, zero: false, nice: !axis.log && name === "y",
      range: name === "x" ? "width" : "height" },
    { scale: name, orient: name === "x" ? "bottom" : "left", title: axis.title, grid: true,
      labelOverlap: true, ...(ticks ? { values: ticks } : { tickCount: 7 }),
      encode: { labels: { update: { text: { signal: label } } } } },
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
// `colours` maps each series to its colour. Rows that an axis cannot show are left out, and with none left there is no chart.
function xyChart({ title, x, y, layers, colours, legendTitle, width = 430, height = 300, legendBelow }) {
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
  return {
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
  };
}

// One outline for each shade, made of runs of cells, is far smaller than a rectangle for each cell.
function shadesOf({ columns, rows }, values, [low, high], width, height) {
  const SHADES = 64;
  const shade = (index) => (values[index] === null ? null : Math.round((SHADES * (values[index] - low)) / (high - low || 1)));
  const paths = new Map();
  const at = (count, total, length) => Math.round((count * length) / total);
  for (let row = 0; row < rows; ++row) {
    const [top, bottom] = [height - at(row + 1, rows, height), height - at(row, rows, height)];
    for (let first = 0, end = 1; end <= columns; ++end) {
      const own = shade(row * columns + first);
      if (end < columns && shade(row * columns + end) === own) continue;
      const left = at(first, columns, width);
      paths.set(own, `${paths.get(own) ?? ""}M${left} ${top}H${at(end, columns, width)}V${bottom}H${left}Z`);
      first = end;
    }
  }
  paths.delete(null);
  return [...paths].map(([own, path]) => ({ value: low + (own * (high - low)) / SHADES, path }));
}

function heatMap(map, { title, values, domain, scheme, width = 270, height = 250 }) {
  const [xScale, xAxis] = scaleAndAxis("x", { title: map.x_name }, map.x);
  const [yScale, yAxis] = scaleAndAxis("y", { title: map.y_name }, map.y);
  return {
    width, height, title,
    data: [{ name: "shades", values: shadesOf(map, values, domain, width, height) }],
    scales: [xScale, { ...yScale, nice: false }, { name: "colour", type: "linear", zero: false, domain, range: { scheme } }],
    axes: [xAxis, yAxis].map((axis) => ({ ...axis, grid: false })),
    legends: [{ fill: "colour", type: "gradient", gradientLength: height, gradientThickness: 10, offset: 6, format: ".2~g" }],
    marks: [{ type: "path", from: { data: "shades" }, encode: { enter: { path: { field: "path" }, fill: { scale: "colour", field: "value" } } } }],
  };
}
