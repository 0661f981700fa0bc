#pragma once

#include "host/report/summary.hpp"
#include "kernels/embedded_file.hpp"

namespace approxgap {

// The page's frame and its scripts in order, embedded by the build.
std::span<const EmbeddedFile> page_files();

// report.html: one file, with its data and its plotting library inside. `target` is prepared.
std::string render_page(const Summary& summary, const Target& target);

}  // namespace approxgap
