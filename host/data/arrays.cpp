#include "host/data/arrays.hpp"

#include <fmt/format.h>

#include <fstream>

#include "host/common/bad_input.hpp"

namespace approxgap::data {

std::vector<Array> open_arrays(const std::filesystem::path& path) {
  // Looking into a pipe would use it up.
  if (!std::filesystem::is_regular_file(path)) return open_text(path);
  std::string start(8, ' ');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  if (start.starts_with("\x93NUMPY")) return open_npy(path);
  if (start.starts_with("PK\3\4") || start.starts_with("PK\5\6")) return open_npz(path);
  if (start.starts_with("\x89HDF")) return open_hdf5(path);
  if (start == "MATLAB 5") return open_mat(path);
  if (start == "MATLAB 7") return open_mat_in_hdf5(path);
  return open_text(path);
}

std::size_t count_of(const Extents& shape) {
  double count = 1;
  for (const std::size_t extent : shape) count *= static_cast<double>(extent);
  if (!(count <= kMaxValues)) {
    throw BadInput(fmt::format("an array of shape {} is over the limit of {:g} values",
                               describe(shape), kMaxValues));
  }
  return static_cast<std::size_t>(count);
}

Extents sliced(Extents shape, std::optional<Slice> slice) {
  if (slice) shape.at(slice->axis) = 1;
  return shape;
}

std::string describe(const Extents& shape) { return fmt::format("({})", fmt::join(shape, ", ")); }

std::vector<double> from_column_major(const std::vector<double>& values, const Extents& shape) {
  std::vector<double> result(values.size());
  for (std::size_t from = 0; from < values.size(); ++from) {
    std::size_t rest = from;
    std::size_t to = 0;
    for (const std::size_t extent : shape) {
      to = to * extent + rest % extent;
      rest /= extent;
    }
    result[to] = values[from];
  }
  return result;
}

void require_real(bool is_real, const std::string& name) {
  if (!is_real)
    throw BadInput(fmt::format("'{}' is complex; save its real part, or its size", name));
}

}  // namespace approxgap::data
