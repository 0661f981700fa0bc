// One network, as JSON or as NumPy arrays.
#pragma once

#include <filesystem>

#include "host/measure/network.hpp"

namespace approxgap {

// The format follows the extension, .json or .npz. Throws BadInput for any other.
void write_network(const std::filesystem::path& path, const Network& network);
Network read_network(const std::filesystem::path& path);

}  // namespace approxgap
