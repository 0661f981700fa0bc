#include "host/report/runs_csv.hpp"

#include <fmt/format.h>

#include <ostream>

#include "host/study/sweep_keys.hpp"

namespace approxgap {
namespace {

// A cell for each sweep key but the seed; empty where a key has no effect on the run.
template <class Cell>
std::string setting_cells(const Cell& cell) {
  std::string cells;
  for (const Key& key : sweep_keys()) {
    if (key.name != "seeds") cells.append(1, ',').append(cell(key.name));
  }
  return cells;
}

template <class Field>
void append_cell(std::string& row, const Field& field) {
  fmt::format_to(std::back_inserter(row), ",{}", field);
}

void append_cell(std::string& row, const std::optional<double>& field) {
  if (field) return append_cell(row, *field);
  row += ',';
}

}  // namespace

void write_runs_csv(std::ostream& out, std::span<const RunResult> results, const Settings& target) {
  out << "run_id" << setting_cells([](const std::string& name) { return name; }) << ",seed";
  const RunResult any;
  for_each_measure(any, [&](const char* name, const auto& /*field*/) { out << ',' << name; });
  out << ",device,kernel,measured_on\n";

  const Settings* settings = nullptr;
  std::string cells;
  std::string row;
  for (const RunResult& result : results) {
    if (settings != result.run.settings.get()) {
      settings = result.run.settings.get();
      cells = setting_cells([&](const std::string& name) {
        return settings->has(name) ? to_text(settings->at(name)) : "";
      });
    }
    row = fmt::format("{}{},{}", result.run.id, cells, result.run.seed);
    for_each_measure(result,
                     [&](const char* /*name*/, const auto& field) { append_cell(row, field); });
    out << row << ',' << result.part->origin.device << ',' << result.kernel << ','
        << measured_on(target) << '\n';
  }
}

}  // namespace approxgap
