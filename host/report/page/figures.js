// Draws `figures` as SVG text, where there is no browser. drawn() gives them once the promises have run.
const PALETTE = vega.scheme("tableau10");

// Nothing here can measure text, and Vega's own guess leaves wide margins.
vega.textMetrics.width = (item, text) => 0.58 * String(text).length * vega.fontSize(item);

function curveChart({ title, x, y, curves }) {
  const rowsOf = (curve) => curve.points.map(([x, y, low, high]) => ({ series: curve.name, x, y, low, high }));
  const rows = (...styles) => curves.filter(({ style }) => styles.includes(style)).flatMap(rowsOf);
  const solid = curves.filter(({ style }) => style !== "reference");
  const references = curves.filter(({ style }) => style === "reference");
  return xyChart({
    title, x: { ...x, ticksAtData: x.log && rows("dots").length > 0 }, y, legendBelow: true, width: 470, height: 290,
    colours: new Map([...solid.map(({ name }, k) => [name, PALETTE[k]]),
      ...references.map(({ name }, k) => [name, [INK, "#9aa2b1", "#7b4fa3"][k]])]),
    layers: [
      { style: "band", rows: rows("dots").filter(({ low, high }) => low < high).map((row) => ({ ...row, y: row.low, y2: row.high })) },
      { style: "line", rows: rows("line", "dots") }, { style: "dots", rows: rows("dots") },
      { style: "dashes", rows: rows("reference") },
    ],
  });
}

async function svgOf(figure) {
  const { title, x, y, map } = figure;
  const specification = map
    ? heatMap({ ...map, x_name: x.title, y_name: y.title }, { title, ...map, domain: extent(map.values), width: 330, height: 290 })
    : curveChart(figure);
  return viewOf({ background: "white", ...(specification ?? { title: `${title}: nothing to draw` }) }, { renderer: "none" }).toSVG();
}

let drawn = () => { throw new Error("the drawing did not finish"); };
Promise.all(figures.map(svgOf)).then(
  (svgs) => { drawn = () => JSON.stringify(svgs); },
  (error) => { drawn = () => { throw error; }; });
