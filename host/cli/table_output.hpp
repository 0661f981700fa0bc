#pragma once

#include "host/data/samples.hpp"

namespace approxgap::cli {

// Throws BadInput unless a table can be written there. Standard output has an empty name.
void check_table_path(const std::string& out);

// The coordinates and then u: as CSV, or as a column each of an .npz, .mat or .h5 file.
void write_table(const std::string& out, const data::Rows& rows);

// On a grid, with x fastest. Binary files take the layouts of docs/burgers.md.
void write_grid(const std::string& out, const data::Rows& rows, std::size_t nodes_along_x);

}  // namespace approxgap::cli
