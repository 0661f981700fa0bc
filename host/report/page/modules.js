// Debian ships Vega as separate CommonJS modules, and conda-forge as one. Each is loaded after those that it requires.
const vega = {};
const vegaModules = {};

function loadVegaModule(name, define) {
  const exports = {};
  define(exports, {}, (required) => vegaModules[required.replace("selections", "selection")]);
  vegaModules[name] = exports;
  Object.assign(/transforms|encode/.test(name) ? vega.transforms : vega, exports);
}
