#include "sources/text/csv_export.hpp"

#include <boost/algorithm/string/trim.hpp>
#include <csv.h>

#include <algorithm>

#include "model/result.hpp"
#include "sources/text/gc_text.hpp"
#include "sources/text/json_export.hpp"

namespace gcmeter::sources {
namespace {

using Row = std::vector<std::string>;

constexpr std::size_t table_head_size = 65536;
constexpr std::size_t most_cells = 4096;
/// With no line of a GC log in sight, this many rows must fit the header.
constexpr std::size_t fewest_rows = 10;
constexpr std::size_t longest_name = 100;

/// libcsv, which calls back for each cell and each row.
class CsvParser {
 public:
  explicit CsvParser(char separator) {
    constexpr std::size_t growth = 65536;
    csv_init(&parser_, CSV_STRICT_FINI);
    csv_set_delim(&parser_, static_cast<unsigned char>(separator));
    // Indentation shows how phases nest.
    csv_set_space_func(&parser_, [](unsigned char) { return 0; });
    csv_set_blk_size(&parser_, growth);
  }
  CsvParser(const CsvParser&) = delete;
  CsvParser& operator=(const CsvParser&) = delete;
  ~CsvParser() { csv_free(&parser_); }

  void read(std::string_view bytes) { csv_parse(&parser_, bytes.data(), bytes.size(), on_cell, on_row_end, this); }
  /// False if the table ends inside quotes.
  bool finish() {
    csv_set_opts(&parser_, CSV_STRICT | CSV_STRICT_FINI);
    return csv_fini(&parser_, on_cell, on_row_end, this) == 0;
  }

  std::vector<Row> rows;

 private:
  static void on_cell(void* text, std::size_t size, void* self) {
    Row& row = static_cast<CsvParser*>(self)->row_;
    if (row.size() < most_cells) row.emplace_back(std::string_view{static_cast<const char*>(text), size});
  }
  static void on_row_end(int /*last*/, void* self) {
    auto& parser = *static_cast<CsvParser*>(self);
    parser.rows.push_back(std::exchange(parser.row_, {}));
  }

  csv_parser parser_{};
  Row row_;
};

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

/// A table with no header has its columns numbered from 1.
Row default_names(const Row& first, std::size_t count) {
  // What `aws logs filter-log-events --output text` prints.
  Row names{"EVENTS", "eventId", "ingestionTime", "logStreamName", "message", "timestamp"};
  if (first.front() == names.front() && count == names.size()) return names;
  names.clear();
  while (names.size() < count) names.push_back(std::to_string(names.size() + 1));
  return names;
}

/// Of the rows that have a line of a log. Where nothing is quoted, such a line may spill into more cells.
std::size_t fewest_cells(std::span<const Row> rows) {
  std::size_t count = rows.front().size();
  for (const Row& row : rows) {
    if (log_column_of(row) < row.size()) count = std::min(count, row.size());
  }
  return count;
}

std::optional<CsvLayout> layout_with(char separator, std::string_view head) {
  CsvParser parser{separator};
  parser.read(head);
  if (head.size() < table_head_size) parser.finish();
  const std::vector<Row>& rows = parser.rows;
  const bool starts_with_header = !rows.empty() && rows.front().size() > 1 && is_header(rows.front());
  const auto first = std::ranges::find_if(rows, [](const Row& row) { return log_column_of(row) < row.size(); });
  if (first == rows.end()) {
    const auto fits = [&](const Row& row) { return row.size() == rows.front().size(); };
    const bool is_table = starts_with_header && rows.size() >= fewest_rows && std::ranges::all_of(rows, fits);
    return is_table ? std::optional{CsvLayout{separator, rows.front()}} : std::nullopt;
  }
  // The application's own JSON, or the line of a container's log, is no table.
  if (!starts_with_header && (contains(first->front(), "{\"") || contains(head, "\\\""))) return std::nullopt;

  const std::size_t column = log_column_of(*first);
  const std::string cell = (*first)[column].substr(0, (*first)[column].find('"'));
  const bool has_quotes = contains(head, fmt::format("{}\"{}", separator, cell)) || contains(head, "\n\"" + cell);
  const bool is_whole = has_quotes || !parts_a_sentence(*first, separator);
  const std::size_t count = fewest_cells({first, rows.end()});
  const auto names_in = [&](const Row& row) {
    const bool fits = row.size() > column && row.size() <= count && is_header(row);
    return fits ? std::ranges::count_if(row, [](const std::string& name) { return !name.empty(); }) : 0;
  };
  const auto header = std::ranges::max_element(rows.begin(), first, {}, names_in);
  const bool has_header = header != first && names_in(*header) > 0 && (header->size() > 1 || has_quotes);
  // A sentence at the top of a plain log may pass for a header, but not for one of so many columns.
  constexpr std::size_t many_columns = 5;
  const bool is_surely_a_header =
      has_header && header == rows.begin() && (column > 0 || header->size() >= many_columns);
  if (is_surely_a_header || (has_header && is_whole)) return CsvLayout{separator, *header, column};
  if (count < 2 || !is_whole || column >= count) return std::nullopt;
  return CsvLayout{separator, default_names(*first, count), column};
}

void read_row(Row& cells, const CsvLayout& layout, Record& record, const OnRecord& on_record) {
  // A row that is too short is no row of the table, and may be a line of the log as it is.
  const bool is_short = cells.size() < layout.names.size();
  const auto log = cells.begin() + (is_short ? 0 : static_cast<std::ptrdiff_t>(layout.log_column));
  const auto after = log + 1 + std::ssize(cells) - (is_short ? 1 : std::ssize(layout.names));
  for (const std::string& spilled : std::span{log + 1, after}) log->append(1, layout.separator).append(spilled);
  if (is_short) return on_record(*log, {});
  cells.erase(log + 1, after);
  for (std::size_t i = 0; i < cells.size(); ++i) {
    // Grafana has all labels in one cell.
    if (layout.names[i] == "labels") add_json_fields(cells[i], record);
    record.fields.push_back({"." + layout.names[i], std::move(cells[i])});
  }
  record.emit(0, on_record);
}

}  // namespace

std::optional<CsvLayout> csv_layout_of(input::Stream& stream) {
  const std::string_view head = stream.peek(table_head_size).substr(0, table_head_size);
  if (starts_json(head)) return std::nullopt;
  std::optional<CsvLayout> best;
  for (const char separator : {'\t', ';', ','}) {
    if (separator != ',' && head.find(separator) == nowhere) continue;
    const auto layout = layout_with(separator, head);
    if (layout && (!best || (best->names.size() == 1 && layout->names.size() > 1))) best = layout;
  }
  if (!best) return std::nullopt;
  for (std::string& name : best->names) boost::trim(name);
  return best;
}

void read_csv_records(input::Stream& stream, const CsvLayout& layout, Record& record, const OnRecord& on_record) {
  CsvParser parser{layout.separator};
  std::size_t row_size = 0;
  for (bool has_ended = false; !has_ended; parser.rows.clear()) {
    const std::string_view bytes = stream.take();
    parser.read(bytes);
    has_ended = bytes.empty();
    if (has_ended && !parser.finish() && !*stream.damage) *stream.damage = "it ends inside quotes";
    row_size = parser.rows.empty() ? row_size + bytes.size() : 0;
    if (row_size > longest_line)
      throw InputError{"it has a row longer than {} MiB, the limit, or a quote that is never closed",
                       longest_line >> 20U};
    for (Row& row : parser.rows) read_row(row, layout, record, on_record);
  }
}

}  // namespace gcmeter::sources
