// MATLAB's files, version 5 through matio, and 7.3 as the HDF5 that it is.
#include <fmt/format.h>
#include <matio.h>

#include <algorithm>
#include <fstream>
#include <map>

#include "host/common/bad_input.hpp"
#include "host/common/files.hpp"
#include "host/data/arrays.hpp"

namespace approxgap::data {
namespace {

using File = std::shared_ptr<mat_t>;
using Variable = std::shared_ptr<matvar_t>;

// matio goes on after some errors, and only logs them.
thread_local std::string complaint;

void listen_to_matio() {
  complaint.clear();
  Mat_LogInitFunc("approxgap", [](int level, auto* message) {  // const in later releases
    if (level <= MATIO_LOG_LEVEL_WARNING) complaint = message;
  });
}

void require(bool succeeded, const std::string& what) {
  if (!succeeded || !complaint.empty())
    throw BadInput(fmt::format("the file is cut short or damaged {}{}", what,
                               complaint.empty() ? "" : ": " + complaint));
}

// Each variable of version 5 starts with its type and its length. matio takes a short one as whole.
void check_length(const std::filesystem::path& path) {
  constexpr std::uintmax_t kHeaderBytes = 128;
  std::ifstream file(path, std::ios::binary);
  const bool is_swapped = file.seekg(kHeaderBytes - 2).get() == 'M';
  const std::uintmax_t size = std::filesystem::file_size(path);
  for (std::uintmax_t at = kHeaderBytes; at < size;) {
    std::array<std::uint32_t, 2> tag{};
    file.seekg(static_cast<std::streamoff>(at))
        .read(reinterpret_cast<char*>(tag.data()), sizeof tag);
    const std::uintmax_t end = at + sizeof tag + (is_swapped ? __builtin_bswap32(tag[1]) : tag[1]);
    require(end <= size, fmt::format("in the variable at byte {}", at));
    at = end;
  }
}

template <class T>
std::vector<double> read_as(mat_t* file, matvar_t* variable, const Extents& shape,
                            std::optional<Slice> slice) {
  std::vector<int> start(shape.size());
  std::vector<int> stride(shape.size(), 1);
  std::vector<int> edge(shape.begin(), shape.end());
  if (slice) start[slice->axis] = static_cast<int>(slice->index);
  std::vector<T> real(count_of(shape));
  std::vector<T> imaginary(variable->isComplex != 0 ? real.size() : 0);
  mat_complex_split_t parts{real.data(), imaginary.data()};
  void* const to = imaginary.empty() ? static_cast<void*>(real.data()) : &parts;
  require(Mat_VarReadData(file, variable, to, start.data(), stride.data(), edge.data()) == 0,
          fmt::format("in '{}'", variable->name));
  require_real(std::ranges::count(imaginary, T(0)) == std::ssize(imaginary), variable->name);
  return from_column_major({real.begin(), real.end()}, shape);
}

auto reader_of(matio_classes type) {
  const std::map<matio_classes, decltype(&read_as<double>)> readers{
      {MAT_C_DOUBLE, read_as<double>},        {MAT_C_SINGLE, read_as<float>},
      {MAT_C_INT64, read_as<std::int64_t>},   {MAT_C_INT32, read_as<std::int32_t>},
      {MAT_C_INT16, read_as<std::int16_t>},   {MAT_C_INT8, read_as<std::int8_t>},
      {MAT_C_UINT64, read_as<std::uint64_t>}, {MAT_C_UINT32, read_as<std::uint32_t>},
      {MAT_C_UINT16, read_as<std::uint16_t>}, {MAT_C_UINT8, read_as<std::uint8_t>}};
  return readers.contains(type) ? readers.at(type) : nullptr;
}

}  // namespace

// matio takes arrays that Python's hdf5storage wrote for empty ones.
std::vector<Array> open_mat_in_hdf5(const std::filesystem::path& path) {
  std::vector<Array> arrays;
  for (const Array& stored : open_hdf5(path)) {
    if (stored.name.starts_with('#')) continue;
    const Extents shape(stored.shape.rbegin(), stored.shape.rend());
    arrays.push_back({stored.name, shape, [=](std::optional<Slice> slice) {
                        const auto reversed =
                            slice
                                ? std::optional(Slice{shape.size() - 1 - slice->axis, slice->index})
                                : slice;
                        return from_column_major(stored.read(reversed), sliced(shape, slice));
                      }});
  }
  return arrays;
}

std::vector<Array> open_mat(const std::filesystem::path& path) {
  listen_to_matio();
  mat_t* const opened = Mat_Open(path.c_str(), MAT_ACC_RDONLY);
  require(opened != nullptr, "near its start");
  const File file(opened, Mat_Close);
  check_length(path);

  std::vector<Array> arrays;
  while (matvar_t* const next =
             arrays.size() <= kMaxArrays ? Mat_VarReadNextInfo(opened) : nullptr) {
    const Variable variable(next, Mat_VarFree);
    const auto reader = reader_of(next->class_type);
    if (reader == nullptr || next->name == nullptr || next->dims == nullptr) continue;
    const Extents shape(next->dims, next->dims + next->rank);
    arrays.push_back({next->name, shape, [=](std::optional<Slice> slice) {
                        return reader(file.get(), variable.get(), sliced(shape, slice), slice);
                      }});
  }
  // It also complains of objects and function handles, which do not concern us.
  complaint.clear();
  return arrays;
}

void write_mat(const std::filesystem::path& path, std::span<const OutputArray> arrays) {
  listen_to_matio();
  publish(path, [&](const std::filesystem::path& temporary) {
    mat_t* const file = Mat_CreateVer(temporary.c_str(), nullptr, MAT_FT_MAT5);
    bool written = file != nullptr;
    for (const OutputArray& array : arrays) {
      Extents shape = array.shape;
      std::vector<double> values = from_column_major({array.values.begin(), array.values.end()},
                                                     {shape.rbegin(), shape.rend()});
      const Variable variable(Mat_VarCreate(array.name.c_str(), MAT_C_DOUBLE, MAT_T_DOUBLE,
                                            static_cast<int>(shape.size()), shape.data(),
                                            values.data(), MAT_F_DONT_COPY_DATA),
                              Mat_VarFree);
      written = written && Mat_VarWrite(file, variable.get(), MAT_COMPRESSION_NONE) == 0;
    }
    std::uintmax_t least_bytes = 0;
    for (const OutputArray& array : arrays) least_bytes += array.values.size_bytes();
    // A full disk shows in the length alone.
    if (Mat_Close(file) != 0 || !written || std::filesystem::file_size(temporary) < least_bytes)
      throw std::runtime_error("cannot write " + path.string());
  });
}

}  // namespace approxgap::data
