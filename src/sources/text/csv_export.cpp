#include "sources/text/csv_export.hpp"

#include <csv.h>

#include <algorithm>
#include <exception>
#include <optional>
#include <span>

#include "model/result.hpp"
#include "sources/text/gc_text.hpp"

namespace gcmeter::sources {

/// libcsv, a row at a time.
class CsvExport::Rows {
 public:
  /// Only the first `count` cells are the row's.
  using OnRow = std::function<void(std::vector<std::string>& cells, std::size_t count)>;

  Rows(char separator, OnRow on_row) : on_row_{std::move(on_row)}, separator_{separator} {
    csv_init(&parser_, CSV_STRICT_FINI);
    csv_set_delim(&parser_, static_cast<unsigned char>(separator));
    // Indentation shows how phases nest.
    csv_set_space_func(&parser_, [](unsigned char) { return 0; });
    csv_set_blk_size(&parser_, growth);
  }
  Rows(const Rows&) = delete;
  Rows& operator=(const Rows&) = delete;
  ~Rows() { csv_free(&parser_); }

  void read(std::string_view bytes) {
    row_bytes_ += bytes.size();
    csv_parse(&parser_, bytes.data(), bytes.size(), on_cell, on_end, this);
    if (thrown_) std::rethrow_exception(thrown_);
    if (row_bytes_ > longest_line)
      throw InputError{"it has a row longer than {} MiB, the limit, or a quote that is never closed",
                       longest_line >> 20U};
  }

  bool finish() {
    csv_set_opts(&parser_, CSV_STRICT | CSV_STRICT_FINI);
    const bool is_whole = csv_fini(&parser_, on_cell, on_end, this) == 0;
    if (thrown_) std::rethrow_exception(thrown_);
    return is_whole;
  }

 private:
  static constexpr std::size_t growth = 65536;
  static constexpr std::size_t most_cells = 4096;

  static void on_cell(void* text, std::size_t size, void* context) {
    Rows& self = *static_cast<Rows*>(context);
    const std::string_view cell{static_cast<const char*>(text), size};
    if (self.count_ == most_cells) {
      self.cells_.back().append(1, self.separator_).append(cell);
      return;
    }
    if (self.count_ == self.cells_.size()) self.cells_.emplace_back();
    self.cells_[self.count_++] = cell;
  }

  /// An exception must not pass through libcsv.
  static void on_end(int /*last*/, void* context) {
    Rows& self = *static_cast<Rows*>(context);
    try {
      if (!self.thrown_) self.on_row_(self.cells_, self.count_);
    } catch (...) {
      self.thrown_ = std::current_exception();
    }
    self.count_ = self.row_bytes_ = 0;
  }

  csv_parser parser_{};
  OnRow on_row_;
  char separator_;
  std::vector<std::string> cells_;
  std::size_t count_ = 0;
  std::size_t row_bytes_ = 0;
  std::exception_ptr thrown_;
};

namespace {

using Row = std::vector<std::string>;
using Layout = CsvExport::Layout;

/// With no line of a GC log in sight, this many rows must fit the header.
constexpr std::size_t fewest_rows = 10;
constexpr std::size_t longest_name = 100;

bool is_name(const std::string& cell) {
  return cell.size() <= longest_name && !cell.starts_with('[') && (cell.empty() || !is_digit(cell[0])) &&
         !has_gc_text(cell) && !contains(cell, ": ") && !contains(cell, "=");
}

bool is_header(const Row& row) {
  return std::ranges::all_of(row, is_name) && std::ranges::any_of(row, [](const auto& cell) { return !cell.empty(); });
}

std::size_t log_column_of(const Row& row) {
  return static_cast<std::size_t>(std::ranges::find_if(row, has_gc_text) - row.begin());
}

/// A plain log has commas too: in its tags, after a clause, and in the numbers of many countries.
bool parts_a_sentence(const Row& row, char separator) {
  // A terminal's colours have semicolons.
  if (std::ranges::any_of(row, [](const std::string& cell) { return contains(cell, "\x1b"); })) return true;
  for (std::size_t i = 1; i < row.size() && separator == ','; ++i) {
    const std::string& before = row[i - 1];
    if (before.empty() || row[i].empty()) continue;
    const bool is_in_brackets = before.rfind('[') + 1 > before.rfind(']') + 1 && !contains(before, " ");
    const bool is_decimal =
        is_digit(before.back()) && is_digit(row[i][0]) && (contains(before, " ") || contains(row[i], " "));
    if (row[i][0] == ' ' || is_in_brackets || is_decimal) return true;
  }
  return false;
}

std::optional<Layout> layout_of(std::span<const Row> rows, char separator, bool has_quotes) {
  const auto first = std::ranges::find_if(rows, [](const Row& row) { return log_column_of(row) < row.size(); });
  if (first == rows.end()) {
    const auto fits = [&](const Row& row) { return row.size() == rows.front().size(); };
    const bool is_table = rows.size() >= fewest_rows && rows.front().size() > 1 && is_header(rows.front()) &&
                          std::ranges::all_of(rows, fits);
    return is_table ? std::optional{Layout{separator, rows.front()}} : std::nullopt;
  }
  const std::size_t column = log_column_of(*first);
  // Where nothing is quoted, a line of the log may spill into more cells.
  std::size_t count = first->size();
  for (const Row& row : std::span{first, rows.end()}) {
    if (log_column_of(row) < row.size()) count = std::min(count, row.size());
  }
  const auto header = std::ranges::max_element(rows.begin(), first, {}, [&](const Row& row) {
    const bool fits = row.size() > column && row.size() <= count && is_header(row);
    return fits ? std::ranges::count_if(row, [](const std::string& cell) { return !cell.empty(); }) : 0;
  });
  const bool is_whole = has_quotes || !parts_a_sentence(*first, separator);
  const bool has_header = header != first && header->size() > column && header->size() <= count && is_header(*header) &&
                          (is_whole || (header == rows.begin() && column > 0));
  if (has_header && (header->size() > 1 || has_quotes)) return Layout{separator, *header, column};
  if (count < 2 || !is_whole || column >= count) return std::nullopt;
  Layout layout{separator, {}, column};
  for (std::size_t i = 0; i < count; ++i) layout.names.push_back(std::to_string(i));
  return layout;
}

}  // namespace

std::unique_ptr<CsvExport> CsvExport::detect(std::string_view head, OnRecord on_record) {
  if (starts_json(head)) return nullptr;
  std::optional<Layout> best;
  for (const char separator : {'\t', ';', ','}) {
    if (separator != ',' && head.find(separator) == nowhere) continue;
    std::vector<Row> rows;
    bool has_quotes = false;
    Rows parser{separator, [&](std::vector<std::string>& cells, std::size_t count) {
                  rows.emplace_back(cells.begin(), cells.begin() + static_cast<std::ptrdiff_t>(count));
                }};
    parser.read(head);
    if (head.size() < head_size) parser.finish();
    if (const auto first = std::ranges::find_if(rows, [](const Row& row) { return log_column_of(row) < row.size(); });
        first != rows.end()) {
      std::string_view cell = (*first)[log_column_of(*first)];
      cell = cell.substr(0, cell.find('"'));
      // The application's own JSON, or the line of a container's log, is no table.
      if (first->front().starts_with('{') || contains(first->front(), " {\"") || contains(head, "\\\"")) {
        if (rows.front().size() < 2 || !is_header(rows.front())) continue;
      }
      has_quotes =
          contains(head, fmt::format("{}\"{}", separator, cell)) || contains(head, fmt::format("\n\"{}", cell));
    }
    const auto layout = layout_of(rows, separator, has_quotes);
    if (layout && (!best || (best->names.size() == 1 && layout->names.size() > 1))) best = layout;
  }
  return best ? std::make_unique<CsvExport>(std::move(*best), std::move(on_record)) : nullptr;
}

CsvExport::CsvExport(Layout layout, OnRecord on_record)
    : layout_{std::move(layout)},
      on_record_{std::move(on_record)},
      rows_{std::make_unique<Rows>(layout_.separator, std::bind_front(&CsvExport::on_row, this))} {}

CsvExport::~CsvExport() = default;

void CsvExport::read(std::string_view bytes) {
  rows_->read(bytes);
}

bool CsvExport::finish() {
  return rows_->finish();
}

void CsvExport::on_row(std::vector<std::string>& cells, std::size_t count) {
  const std::size_t columns = layout_.names.size();
  // A row that is too short is no row of the table, and may be a line of the log as it is.
  const std::size_t column = count < columns ? 0 : layout_.log_column;
  const std::size_t spilled = count < columns ? count - 1 : count - columns;
  for (std::size_t i = 1; i <= spilled; ++i) cells[column].append(1, layout_.separator).append(cells[column + i]);
  if (count < columns) return on_record_(cells[0], {});
  for (std::size_t i = 0; i < columns; ++i) fields_.add(layout_.names[i], cells[i > column ? i + spilled : i]);
  fields_.emit(0, on_record_);
  fields_.drop_from(0);
}

}  // namespace gcmeter::sources
