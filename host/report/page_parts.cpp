#include "host/report/page_parts.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace approxgap {
namespace {

std::string own_file(const std::string& name) {
  return std::string(
      std::ranges::find(page_files(), "host/report/page/" + name, &EmbeddedFile::name)->text);
}

}  // namespace

std::string framed_page(const std::string& body) {
  std::string page = own_file("frame.html");
  return page.insert(page.rfind("</body>"), body);
}

std::string with_plotting_library(const std::string& script_name) {
  std::string scripts = own_file("modules.js");
  for (const auto& [name, text] : page_files()) {
    if (!name.starts_with("vega-")) continue;
    const std::string_view stem = name.substr(0, name.find('.'));
    scripts +=
        fmt::format("loadVegaModule(\"{}\", function (exports, module, require) {{\n{}\n}});\n",
                    stem.substr(stem.find('-') + 1), text);
  }
  return scripts + own_file("charts.js") + own_file(script_name);
}

}  // namespace approxgap
