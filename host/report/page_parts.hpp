// What the pages and the figures share: a frame, and scripts. The build embeds them.
#pragma once

#include <span>
#include <string>

#include "kernels/embedded_file.hpp"

namespace approxgap {

std::span<const EmbeddedFile> page_files();

// `body` is HTML.
std::string framed_page(const std::string& body);

// A page that the named script builds from `data`, which is JSON.
std::string scripted_page(const std::string& data, const std::string& script_name);

bool is_our_page(std::string_view text);

// Vega, our builders of charts, and then the named script of host/report/page.
std::string with_plotting_library(const std::string& script_name);

}  // namespace approxgap
