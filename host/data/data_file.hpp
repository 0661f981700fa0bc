// Reads users' files, as docs/data.md describes them. Each mistake is a BadInput that names the
// file.
#pragma once

#include "host/data/roles.hpp"
#include "host/data/samples.hpp"

namespace approxgap::data {

Samples read_samples(const std::filesystem::path& path, const ReadingOptions& options = {});

// Only the coordinates, in the file's order, with a row for each of its values if it has any.
// `wanted` are the roles to find, which are also the columns of a table without a header.
Rows read_points(const std::filesystem::path& path, const std::vector<Role>& wanted);

// The same for this many coordinates, whichever they are.
Rows read_points(const std::filesystem::path& path, int count);

}  // namespace approxgap::data
