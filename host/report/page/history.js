// Builds the trend page from `data`, a list of results, the oldest commit first.
const COLOURS = vega.scheme("tableau10");
const MOST_DOTS = 100;
const MOST_ROWS = 30;

const shortCommit = (commit) => commit.replace(/^(\w{7})\w*/, "$1");

function trendChart(name, results) {
  const points = results.map((result, x) => ({ ...result.metrics[name], x, commit: result.commit })).filter(({ value }) => value);
  if (points.length === 0) return;
  const last = points.at(-1);
  const [unit, scale] = last.is_error ? ["attainable L2 error", 1] : last.value < 1e-3 ? ["µs", 1e6] : ["ms", 1e3];
  const rows = points.map(({ x, low, value, high, kernel, throttled, commit }) => ({
    series: kernel || "host", x, y: scale * value, low: scale * low, y2: scale * high, hollow: throttled > 0,
    tooltip: `${commit}: ${(scale * value).toPrecision(4)} ${unit}`,
  }));
  const kernels = [...new Set(rows.map(({ series }) => series))];
  return xyChart({
    title: name, width: 310, height: 170, legendBelow: true,
    x: { title: "commit", labels: results.map(({ commit }) => shortCommit(commit)) },
    y: { title: unit, log: true },
    colours: new Map(kernels.map((kernel, k) => [kernel, COLOURS[k % COLOURS.length]])),
    layers: [{ style: "band", rows: rows.map((row) => ({ ...row, y: row.low })) }, { style: "line", rows },
      { style: "dots", rows: rows.slice(-MOST_DOTS) }],
  });
}

function remarks({ metrics }) {
  return Object.entries(metrics).filter(([, { failure, throttled }]) => failure || throttled)
    .map(([name, { failure }]) => `${name} ${failure ?? "was throttled"}`).join("; ");
}

document.title = "approxgap: history";
add(document.body, "h1", "Speed and accuracy by commit");
add(document.body, "p", "Lower is better. A band runs between the quartiles of the repetitions or the seeds, a colour is a kernel, "
  + "and a hollow dot had a throttled repetition. Training times are for one step of all models.", "quiet");

const groups = new Map();
for (const result of data) {
  const key = `${result.suite} on ${result.device}`;
  if (!groups.has(key)) groups.set(key, []);
  groups.get(key).push(result);
}
for (const [title, results] of [...groups].sort((a, b) => data.indexOf(b[1].at(-1)) - data.indexOf(a[1].at(-1)))) {
  const element = section(title, `Results: ${results.length}. The table has the latest first.`);
  const charts = plots(element);
  for (const name of new Set(results.flatMap(({ metrics }) => Object.keys(metrics)))) draw(charts, trendChart(name, results));
  table(element, ["commit", "measured", "compiler", "driver", "remarks"],
    results.slice(-MOST_ROWS).reverse().map((each) => [each.commit, each.date.slice(0, 16).replace("T", " "), each.compiler, each.driver, remarks(each)]));
}
