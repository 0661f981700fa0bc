// The named arrays of a data file, whatever its format. Mistakes in a file are BadInput.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace approxgap::data {

constexpr double kMaxValues = 5e7;  // that are read of one array
constexpr std::size_t kMaxArrays = 100'000;

using Extents = std::vector<std::size_t>;

struct Slice {
  std::size_t axis;
  std::size_t index;
};

struct Array {
  std::string name;  // empty if the file gives none
  Extents shape;

  // With the last axis fastest. A slice reads that much alone.
  std::function<std::vector<double>(std::optional<Slice>)> read;

  // Where an entry stands in a text file.
  std::function<std::size_t(std::size_t)> line_of = {};
};

// The format follows from the content.
std::vector<Array> open_arrays(const std::filesystem::path& path);

std::vector<Array> open_text(const std::filesystem::path& path);
std::vector<Array> open_npy(const std::filesystem::path& path);
std::vector<Array> open_npz(const std::filesystem::path& path);
std::vector<Array> open_mat(const std::filesystem::path& path);
std::vector<Array> open_mat_in_hdf5(const std::filesystem::path& path);
std::vector<Array> open_hdf5(const std::filesystem::path& path);

struct OutputArray {
  std::string name;
  Extents shape;
  std::span<const double> values;  // with the last axis fastest
};

// These publish by rename.
void write_npz(const std::filesystem::path& path, std::span<const OutputArray> arrays);
void write_mat(const std::filesystem::path& path, std::span<const OutputArray> arrays);
void write_hdf5(const std::filesystem::path& path, std::span<const OutputArray> arrays);

// Throws past kMaxValues.
std::size_t count_of(const Extents& shape);
Extents sliced(Extents shape, std::optional<Slice> slice);

// "(256, 100)".
std::string describe(const Extents& shape);

// Turns values with the first axis fastest into ones with the last axis fastest.
std::vector<double> from_column_major(const std::vector<double>& values, const Extents& shape);

// Of a real or complex array; the imaginary parts must all be zero.
void require_real(bool is_real, const std::string& name);

}  // namespace approxgap::data
