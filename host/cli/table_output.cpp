#include "host/cli/table_output.hpp"

#include <fmt/compile.h>

#include <iostream>
#include <map>

#include "host/common/bad_input.hpp"
#include "host/common/files.hpp"
#include "host/common/text.hpp"
#include "host/data/arrays.hpp"

namespace approxgap::cli {
namespace {

std::string extension_of(const std::string& out) {
  return lower_case(std::filesystem::path(out).extension().string());
}

auto array_writer(const std::string& out) {
  const std::map<std::string, decltype(&data::write_npz)> writers{{".npz", data::write_npz},
                                                                  {".mat", data::write_mat},
                                                                  {".h5", data::write_hdf5},
                                                                  {".hdf5", data::write_hdf5}};
  return writers.contains(extension_of(out)) ? writers.at(extension_of(out)) : nullptr;
}

void write_csv(std::ostream& out, const data::Rows& rows) {
  for (const data::Role role : rows.roles) out << data::kRoleNames[role] << ',';
  out << "u\n";
  fmt::memory_buffer line;
  for (std::size_t k = 0; k < rows.values.size(); ++k) {
    line.clear();
    for (const std::vector<double>& column : rows.coordinates)
      fmt::format_to(std::back_inserter(line), FMT_COMPILE("{},"), column[k]);
    fmt::format_to(std::back_inserter(line), FMT_COMPILE("{}\n"), rows.values[k]);
    out.write(line.data(), static_cast<std::streamsize>(line.size()));
  }
}

}  // namespace

void check_table_path(const std::string& out) {
  if (out.empty()) return;
  check_output_path(out);
  for (const char* other : {".npy", ".json", ".xlsx"}) {
    if (extension_of(out) == other)
      throw BadInput(fmt::format("--out writes .csv, .npz, .mat or .h5, not {}", other));
  }
}

void write_table(const std::string& out, const data::Rows& rows) {
  if (out.empty()) return write_csv(std::cout, rows);
  const auto write_arrays = array_writer(out);
  if (write_arrays == nullptr)
    return publish_stream(out, [&](std::ostream& file) { write_csv(file, rows); });
  const data::Extents shape{rows.values.size(), 1};
  std::vector<data::OutputArray> arrays{{"u", shape, rows.values}};
  for (std::size_t k = 0; k < rows.roles.size(); ++k)
    arrays.push_back({data::kRoleNames[rows.roles[k]], shape, rows.coordinates[k]});
  write_arrays(out, arrays);
}

void write_grid(const std::string& out, const data::Rows& rows, std::size_t nodes_along_x) {
  const auto write_arrays = array_writer(out);
  if (write_arrays == nullptr) return write_table(out, rows);
  const std::span xs = std::span(rows.coordinates[0]).first(nodes_along_x);
  std::vector<double> ts;
  for (std::size_t k = 0; k < rows.values.size(); k += xs.size())
    ts.push_back(rows.coordinates[1][k]);
  if (write_arrays == data::write_hdf5) {
    return write_arrays(
        out, std::vector<data::OutputArray>{{"tensor", {1, ts.size(), xs.size()}, rows.values},
                                            {"x-coordinate", {xs.size()}, xs},
                                            {"t-coordinate", {ts.size()}, ts}});
  }
  const data::Extents shape{xs.size(), ts.size()};
  const std::vector<double> by_x = data::from_column_major(rows.values, shape);
  write_arrays(out,
               std::vector<data::OutputArray>{
                   {"x", {xs.size(), 1}, xs}, {"t", {ts.size(), 1}, ts}, {"usol", shape, by_x}});
}

}  // namespace approxgap::cli
