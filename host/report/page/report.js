// Builds the page from `data`.
const PALETTE = vega.scheme("tableau10");
const FLOOR = "0.408 √dx, the sampling floor of a unit jump";
const DX_AXIS = { title: "dx", log: true, ticksAtData: true };
const HELD_OUT = data.measured_on === "held_out_nodes";
const ERROR = HELD_OUT ? "held-out error" : "L2 error";
const ERROR_AXIS = { title: ERROR, log: true };
const VERDICTS = ["fitted", "spiked", "stalled", "diverged"];
const BASELINES = ["linear", "spline", "chebyshev", "fourier"];
const minima = data.minimum_attainable_error;

const error = (value) => (value === null ? "∞" : value.toExponential(3));
const limitOf = (grid) => (grid.grid_limited ? "the grid" : "not the grid");
const spacing = (dx) => String(Number(dx.toPrecision(6)));
const listed = (settings) => Object.entries(settings).map(([key, value]) => `${key} = ${value}`).join(", ");
const floorLayer = (grids) => ({
  style: "dashes", rows: (grids.length > 1 ? grids : []).map(({ dx }) => ({ series: FLOOR, x: dx, y: Math.sqrt(dx / 6) })),
});

const dxColours = new Map(minima.map(({ dx }, index) =>
  [spacing(dx), vega.scheme("viridis")(0.85 - (0.85 * index) / Math.max(1, minima.length - 1))]));

function bestBaseline({ baselines }) {
  const [best] = Object.entries(baselines).filter(([, value]) => value !== null).sort((a, b) => a[1] - b[1]);
  return best ? `${error(best[1])} (${best[0]})` : "";
}

function describeSlope(slope) {
  if (!slope) return "none";
  const interval = slope.interval ? `${slope.interval.map((end) => end.toFixed(2)).join(" to ")}` : `no interval: ${slope.why_no_interval}`;
  return `${slope.value.toFixed(3)} (${interval}), from the ${slope.estimator === "rms" ? "RMS" : "medians"}`;
}

function heading() {
  const name = data.target.expression ?? data.target.label ?? data.target.file?.split("/").at(-1) ?? data.target.name;
  document.title = `approxgap: ${name}`;
  add(document.body, "h1", `Attainable ${ERROR}: ${name}`);
  add(document.body, "p", data.target_text, "quiet");
  const warn = (text) => add(document.body, "p", text, "warning");
  if (HELD_OUT) warn("Every error is on the file's nodes that a run did not train on. It is no true L2 error: nothing is known between the nodes.");
  if (data.missing_runs) warn(`Incomplete: ${data.missing_runs} runs are missing. summary.json lists them.`);
  if (data.damaged_parts.length) warn(`Damaged, and left out: ${data.damaged_parts.join(", ")}`);
  if (data.origins.length > 1) warn("These results mix builds or devices; see the foot of the page.");
}

function headline() {
  const element = section("Minimum attainable error",
    "The lowest attainable error over all configurations. Where the grid is the limit, it is the RMS of the " +
    "runs that fitted their nodes; elsewhere it is the median of all runs. Classical fits have that configuration's " +
    "nodes and at most as many parameters.");
  table(element, ["dx", "error", "relative", "error / √dx", "limit", "best classical", "configuration"], minima.map((m) => [
    spacing(m.dx), error(m.attainable_error), error(m.relative_error),
    m.attainable_error === null ? "∞" : (m.attainable_error / Math.sqrt(m.dx)).toPrecision(3),
    limitOf(m), bestBaseline(m), m.label]));
}

function smallestNetworks() {
  if (data.smallest_networks.length < 2) return;
  table(section("The smallest network to attain each error", "Each does better than all smaller ones, at any dx."),
    ["parameters", "error", "relative", "at dx", "limit", "configuration"], data.smallest_networks.map((m) => [
      m.parameters, error(m.attainable_error), error(m.relative_error), spacing(m.dx), limitOf(m), m.label]));
}

function errorAgainstDx() {
  const finest = (configuration) => configuration.grids.at(-1).attainable_error ?? Infinity;
  const best = [...data.configurations].sort((a, b) => finest(a) - finest(b)).slice(0, PALETTE.length);
  const shown = data.configurations.filter((configuration) => best.includes(configuration));
  const element = section("Error against dx",
    "Filled dots: the grid is the limit. Hollow dots: it is not. Bands: the 10th to 90th percentile of the seeds." +
    (shown.length < data.configuration_count ? ` The best ${shown.length} of ${data.configuration_count} configurations are shown.` : ""));
  const rows = shown.flatMap(({ label, grids }) => grids.map((grid) => (
    { series: label, x: grid.dx, y: grid.attainable_error, hollow: !grid.grid_limited, tooltip: error(grid.attainable_error), grid })));
  const bands = rows.map((row) => ({ ...row, y: row.grid.percentile_10, y2: row.grid.percentile_90 }));
  plot(plots(element), {
    width: 620, height: 400, x: DX_AXIS, y: { ...ERROR_AXIS, title: `attainable ${ERROR}` },
    colours: new Map([...shown.map(({ label }, index) => [label, PALETTE[index]]), [FLOOR, INK]]),
    layers: [{ style: "band", rows: bands }, floorLayer(minima), { style: "line", rows }, { style: "dots", rows }],
  });
  table(element, ["configuration", "parameters", "slope in dx (95% interval)", "stop reasons"], data.configurations.map((c) => [
    c.label, c.parameters, describeSlope(c.slope),
    Object.entries(c.stop_reasons).map(([reason, count]) => `${count} ${reason}`).join(", ")]));
}

function errorAgainstSize() {
  const axes = [["width", data.by_width], ["depth (hidden layers)", data.by_depth], ["precision (significand bits)", data.by_precision]]
    .filter(([, points]) => new Set(points.map((p) => p.size)).size > 1);
  if (axes.length === 0) return;
  const row = plots(section(`Error against ${axes.map(([title]) => title.split(" ")[0]).join(" and ")}`,
    "The lowest attainable error among the configurations that share a value."));
  for (const [title, points] of axes) {
    const rows = points.map((p) => ({ series: spacing(p.dx), x: p.size, y: p.error, tooltip: `${error(p.error)}: ${p.label}` }));
    plot(row, {
      width: 380, x: { title, log: true, ticksAtData: true }, y: ERROR_AXIS, colours: dxColours, legendTitle: "dx",
      layers: [{ style: "line", rows }, { style: "dots", rows }],
    });
  }
}

function seriesChart(parent, grids, name, title, yTitle) {
  const rows = (ends) => grids.flatMap((grid) => grid[name].map((p) => ({ series: spacing(grid.dx), x: p.step, ...ends(p) })));
  plot(parent, {
    title: `${title}: median and quartiles of the seeds`, x: { title: "step" }, y: { title: yTitle, log: true },
    colours: dxColours, legendTitle: "dx",
    layers: [{ style: "band", rows: rows((p) => ({ y: p.low, y2: p.high })) }, { style: "line", rows: rows((p) => ({ y: p.median })) }],
  });
}

function showConfiguration(parent, { grids, parameters }) {
  parent.replaceChildren();
  const row = plots(parent);
  const runs = grids.flatMap((grid) => grid.points.map((point) => (
    { series: point.verdict, x: grid.dx, y: point.error, tooltip: `run ${point.run_id}` })));
  const attainable = (series) => grids.map((grid) => ({ series, x: grid.dx, y: grid.attainable_error }));
  plot(row, {
    title: "Each run", x: DX_AXIS, y: ERROR_AXIS, legendBelow: true, width: 480,
    colours: new Map([["fitted", PALETTE[0]], ["spiked", PALETTE[2]], ["stalled", PALETTE[1]], ["attainable", PALETTE[4]], [FLOOR, INK]]),
    layers: [floorLayer(grids), { style: "cloud", rows: runs }, { style: "line", rows: attainable("attainable") }],
  });
  const classical = BASELINES.flatMap((series) => grids.map((grid) => ({ series, x: grid.dx, y: grid.baselines[series] })));
  if (classical.some(({ y }) => y)) {
    plot(row, {
      title: `Classical fits on the same nodes, with up to ${parameters} parameters`, x: DX_AXIS, y: ERROR_AXIS, legendBelow: true,
      colours: new Map([["network", INK], ...BASELINES.map((name, index) => [name, PALETTE[index]])]),
      layers: [{ style: "dashes", rows: classical }, { style: "line", rows: attainable("network") },
        { style: "dots", rows: [...classical, ...attainable("network")] }],
    });
  }
  seriesChart(row, grids, "losses", "Training curves", "mean squared error of the batch");
  seriesChart(row, grids, "norms", "Weights", "norm of the parameters");
  table(parent, ["dx", "attainable", "median", "best of N", "N", "local slope", ...VERDICTS, "runaway weights"], grids.map((grid) => [
    spacing(grid.dx), `${error(grid.attainable_error)} (${grid.estimator === "rms" ? "RMS" : "median"})`,
    error(grid.median), error(grid.best_of_n), grid.runs, grid.local_slope?.value.toFixed(2) ?? "",
    ...VERDICTS.map((verdict) => grid[verdict]), grid.runaway_weights]));
}

function oneConfiguration() {
  const element = section("One configuration in detail",
    `A run has fitted when its error on its own nodes is under a quarter of its ${ERROR}, and spiked when it fitted ` +
    "with over ten times the median error. Otherwise it stalled or diverged. The best of N is luck, not a floor.");
  const choice = add(element, "select");
  choice.setAttribute("aria-label", "configuration");
  for (const { label } of data.configurations) add(choice, "option", label);
  choice.selectedIndex = Math.max(0, data.configurations.findIndex(({ label }) => label === minima.at(-1).label));
  const detail = add(element, "div");
  choice.onchange = () => showConfiguration(detail, data.configurations[choice.selectedIndex]);
  choice.onchange();
}

function bestFit({ line, map, ...run }) {
  const element = section("The best fit",
    `Run ${run.run_id}: ${run.shape} at dx = ${spacing(run.dx)}, with ${ERROR} ${error(run.l2_error)} and ` +
    `largest error ${error(run.max_error)}. The residual is the network minus the target.`);
  const at = (positions) => (positions.length ? ` at ${positions.join(", ")}` : "");
  if (map) {
    const row = plots(element);
    const domain = extent([...map.target, ...map.network]);
    const largest = extent(map.residual.map((value) => Math.abs(value ?? 0)))[1];
    const shade = (look) => draw(row, heatMap(map, look));
    shade({ title: `Target${at(map.at)}`, values: map.target, domain, scheme: "viridis" });
    shade({ title: "Network", values: map.network, domain, scheme: "viridis" });
    shade({ title: "Residual", values: map.residual, domain: [-largest, largest], scheme: "blueorange" });
  }
  if (!line) return;
  const row = plots(element);
  const curve = (series) => line.x.map((x, index) => ({ series, x, y: line[series][index] }));
  const colours = new Map([["target", INK], ["network", PALETTE[1]], ["residual", PALETTE[2]]]);
  const common = { x: { title: "x" }, colours, width: 480, legendBelow: true };
  plot(row, { ...common, title: `Network over target${at(line.at)}`, y: { title: "value" },
    layers: [{ style: "line", rows: curve("target") }, { style: "dashes", rows: curve("network") }] });
  plot(row, { ...common, title: `Residual${at(line.at)}`, y: { title: "network − target" },
    layers: [{ style: "line", rows: curve("residual") }] });
}

heading();
if (minima.length) {
  headline();
  smallestNetworks();
  errorAgainstDx();
  errorAgainstSize();
  oneConfiguration();
}
if (data.fit) bestFit(data.fit);
const foot = section("Settings and origin", listed(data.common_settings));
add(foot, "p", `${data.runs} runs, from ${data.origins.map(listed).join("; ")}`, "quiet");
