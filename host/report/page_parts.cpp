#include "host/report/page_parts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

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

std::string scripted_page(const std::string& data, const std::string& script_name) {
  // No "<" is left, so no text of the user's can end the script element.
  return framed_page(
      fmt::format("<noscript>This page draws its tables and plots with JavaScript.</noscript>\n"
                  "<script>const data = {};</script>\n<script>\n{}{}</script>\n",
                  boost::replace_all_copy(data, "<", "\\u003c"), own_file("elements.js"),
                  with_plotting_library(script_name)));
}

bool is_our_page(std::string_view text) {
  return text.find("<title>approxgap</title>") != std::string_view::npos;
}

std::string with_plotting_library(const std::string& script_name) {
  std::string scripts = own_file("modules.js");
  for (const auto& [name, text] : page_files()) {
    if (!name.starts_with("vega")) continue;
    scripts +=
        fmt::format("loadVegaModule(\"{}\", function (exports, module, require) {{\n{}\n}});\n",
                    name.substr(0, name.find('.')), text);
  }
  return scripts + own_file("charts.js") + own_file(script_name);
}

}  // namespace approxgap
