// Debian ships Vega as separate CommonJS modules. Each is loaded after those that it requires.
const vega = {};

function loadVegaModule(name, define) {
  const exports = (vega[name] = {});
  define(exports, {}, (required) => vega[required.replace("vega-", "").replace("selections", "selection")]);
  if (["transforms", "view-transforms", "encode"].includes(name)) Object.assign(vega.dataflow.transforms, exports);
}
