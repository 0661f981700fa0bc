#pragma once

#include "host/paper/chapter.hpp"

namespace approxgap::paper {

// Plain HTML with the figures inside. `svgs` are those of all chapters, in order.
std::string render_paper_page(std::span<const Chapter> chapters, std::span<const std::string> svgs,
                              bool quick);

}  // namespace approxgap::paper
