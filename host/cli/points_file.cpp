#include "host/cli/points_file.hpp"

#include <fmt/format.h>

#include <regex>

#include "host/cli/delimited_text.hpp"
#include "host/common/bad_input.hpp"
#include "host/common/files.hpp"
#include "host/common/text.hpp"

namespace approxgap::cli {
namespace {

constexpr std::size_t kMaxFileBytes = std::size_t{1} << 30;
constexpr std::size_t kLinesBeforeData = 1000;
constexpr std::string_view kSeparators = ";\t,| ";

struct Layout {
  char separator = ',';
  std::size_t first_line = 0;  // of the data
  std::size_t x_column = 0;
  std::size_t t_column = 1;
  std::size_t columns = 0;  // that the header names; 0 without one
};

// A spreadsheet's "#N/A" or "#DIV/0!" beside a number is a bad value, not a comment.
bool is_comment(const TextRow& row) {
  const std::string& first = row.cells[0];
  if (!first.starts_with('#')) return first.starts_with('%');
  static const std::regex kSpreadsheetError("#[^a-z0-9 .+-][^a-z ]*");
  const auto is_number = [](const std::string& cell) { return parse_number(cell).has_value(); };
  const bool is_error = first.size() < 32 && std::regex_match(first, kSpreadsheetError);
  return !(is_error &&
           (first.ends_with('!') || first == "#N/A" || std::ranges::any_of(row.cells, is_number)));
}

// "# X (m)" is "x".
std::string column_name(const std::string& cell) {
  std::string name = lower_case(cell.substr(0, cell.find_first_of("([")));
  std::erase_if(name, [](char c) { return c == '#' || c == '%' || c == ' ' || c == '\''; });
  return name == "time" ? "t" : name;
}

bool starts_with_two_numbers(const TextRow& row) {
  return row.cells.size() >= 2 && parse_number(row.cells[0]) && parse_number(row.cells[1]);
}

class PointsReader {
 public:
  PointsReader(std::string_view text, std::string file_name)
      : text_(text), file_name_(std::move(file_name)) {
    if (text_.starts_with("\xEF\xBB\xBF")) text_.remove_prefix(3);
    if (text_.find('\0') != std::string_view::npos)
      fail(1, "this is not UTF-8 text; save it as CSV UTF-8");
  }

  std::vector<burgers::SpaceTime> read() {
    const Layout layout = find_layout();
    std::vector<burgers::SpaceTime> points;
    std::size_t columns = layout.columns;
    const auto open_quote = for_each_row(text_, layout.separator, [&](const TextRow& row) {
      if (row.line < layout.first_line || is_comment(row)) return true;
      if (columns == 0) columns = row.cells.size();
      if (row.cells.size() > columns) {
        fail(row.line,
             fmt::format(
                 "{} cells where {} were expected; with decimal commas, separate by semicolons",
                 row.cells.size(), columns));
      }
      const burgers::SpaceTime point{number(row, layout.x_column, "x"),
                                     number(row, layout.t_column, "t")};
      if (point.t < 0 || point.t > burgers::kLatestTime) {
        fail(row.line,
             fmt::format("t must be from 0 to {}, not {}", burgers::kLatestTime, point.t));
      }
      points.push_back(point);
      return true;
    });
    if (open_quote) fail(*open_quote, "a quote never closes");
    if (points.empty()) fail(layout.first_line, "there are no points under the header");
    return points;
  }

 private:
  [[noreturn]] void fail(std::size_t line, const std::string& problem) const {
    throw BadInput(fmt::format("{}:{}: {}", file_name_, line, problem));
  }

  [[nodiscard]] Layout find_layout() const {
    for (const auto find : {&PointsReader::find_header, &PointsReader::find_bare_numbers}) {
      for (const char separator : kSeparators) {
        if (const auto layout = (this->*find)(separator)) return *layout;
      }
    }
    fail(1, "found no header with columns x and t, and no rows of two numbers");
  }

  // The last row above the numbers that names x and t; a title may mention them too.
  [[nodiscard]] std::optional<Layout> find_header(char separator) const {
    std::optional<Layout> header;
    bool has_data = false;
    for_each_row(text_, separator, [&](const TextRow& row) {
      std::vector<std::string> names;
      for (const std::string& cell : row.cells) names.push_back(column_name(cell));
      if (separator == ' ') std::erase(names, "");
      const auto column = [&](const char* name) {
        return static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
      };
      if (const std::size_t last = std::max(column("x"), column("t")); last < names.size()) {
        if (std::ranges::count(names, "x") + std::ranges::count(names, "t") > 2) {
          fail(row.line, "more than one column is named x or t");
        }
        header = {separator, row.line + 1, column("x"), column("t"), names.size()};
        has_data = !is_comment(row) && (separator != ' ' || names.size() == 2);
      } else if (header && !is_comment(row) && row.cells.size() >= 2) {
        has_data |=
            row.cells.size() == header->columns && parse_number(row.cells[header->x_column]);
        if (has_data && parse_number(row.cells[std::min(header->x_column, row.cells.size() - 1)]))
          return false;
      }
      return row.line < kLinesBeforeData;
    });
    return has_data ? header : std::nullopt;
  }

  // Without a header the columns are x, t and perhaps u.
  [[nodiscard]] std::optional<Layout> find_bare_numbers(char separator) const {
    std::optional<Layout> layout;
    std::optional<TextRow> unknown;
    for_each_row(text_, separator, [&](const TextRow& row) {
      if (is_comment(row)) return true;
      if (!starts_with_two_numbers(row)) {
        const bool is_title = row.cells.size() == 1 && !parse_number(row.cells[0]);
        if (!unknown && !is_title) unknown = row;
        return row.line < kLinesBeforeData;
      }
      if (unknown || row.cells.size() > 3) {
        fail(unknown ? unknown->line : row.line,
             "cannot tell which columns hold the points; put a header with x and t above them");
      }
      layout = Layout{.separator = separator, .first_line = row.line};
      return false;
    });
    return layout;
  }

  double number(const TextRow& row, std::size_t column, const char* name) {
    if (column >= row.cells.size() || row.cells[column].empty())
      fail(row.line, fmt::format("{} is missing", name));
    const std::string& cell = row.cells[column];
    const std::optional<double> value = parse_number(cell);
    if (!value || !std::isfinite(*value)) {
      fail(row.line, fmt::format("{} must be a finite number, not \"{:.40}\"", name, cell));
    }
    seen_point_ |= cell.find('.') != std::string::npos;
    seen_comma_ |= cell.find(',') != std::string::npos;
    if (seen_point_ && seen_comma_) {
      fail(
          row.line,
          fmt::format("\"{}\" is ambiguous: the file has both decimal points and commas in numbers",
                      cell));
    }
    return *value;
  }

  std::string_view text_;
  std::string file_name_;
  bool seen_point_ = false;
  bool seen_comma_ = false;
};

}  // namespace

std::vector<burgers::SpaceTime> parse_points(std::string_view text, const std::string& file_name) {
  return PointsReader(text, file_name).read();
}

std::vector<burgers::SpaceTime> read_points(const std::string& path) {
  return parse_points(read_file(path, kMaxFileBytes), path);
}

}  // namespace approxgap::cli
