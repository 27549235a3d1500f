// Access logs, and tables with one separator. libcsv knows neither brackets nor runs of spaces, and would copy each
// cell.
#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>
#include <array>
#include <vector>

#include "core/parse.hpp"
#include "sources/requests/rows.hpp"
#include "sources/requests/stamps.hpp"
#include "sources/text/scan.hpp"

namespace gcmeter::sources::requests {
namespace {

using Cells = std::vector<std::string_view>;

constexpr char spaces = ' ';

std::string_view first_line(std::string_view bytes) {
  return {bytes.begin(), std::ranges::find_if(bytes, ends_a_line)};
}

std::string_view trimmed(std::string_view cell) {
  skip_spaces(cell);
  return trim_end(cell);
}

/// Where the quotes that open at `start` close. An access log escapes a quote with a backslash, and a table doubles it.
std::size_t closing_quote(std::string_view bytes, std::size_t start, bool is_log) {
  for (std::size_t at = bytes.find('"', start + 1); at != nowhere; at = bytes.find('"', at + 1)) {
    if (!is_log && bytes.substr(at).starts_with("\"\"")) {
      ++at;
    } else if (!is_log || bytes[at - 1] != '\\') {
      return at;
    }
  }
  return nowhere;
}

/// 127.0.0.1 - - [31/Dec/2026:08:53:58 +0000] "GET / HTTP/1.1" 200 612 0.004
std::size_t split_words(std::string_view bytes, Cells& cells) {
  std::string_view line = bytes.substr(0, bytes.find('\n'));
  line = line.substr(0, line.find('\r'));
  const auto is_space = [](char c) { return c == ' ' || c == '\t'; };
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (is_space(line[at])) continue;
    std::size_t end = line[at] == '[' ? line.find(']', at) : nowhere;
    if (line[at] == '"') end = closing_quote(line, at, true);
    if (end != nowhere) {
      ++at;
    } else {
      for (end = at; end < line.size() && !is_space(line[end]);) ++end;
    }
    cells.push_back(line.substr(at, end - at));
    at = end;
  }
  return line.size();
}

/// 1798707238123,12,"Home, first",200
std::size_t split_cells(std::string_view bytes, char separator, Cells& cells) {
  for (std::size_t at = 0;; ++at) {
    // A quoted cell may have several lines, as the messages of JMeter's assertions do.
    const std::size_t close =
        bytes.substr(at).starts_with('"') ? closing_quote(bytes.substr(0, longest_row), at, false) : nowhere;
    std::size_t end = close == nowhere ? at : close;
    while (end < bytes.size() && bytes[end] != separator && !ends_a_line(bytes[end])) ++end;
    cells.push_back(close == nowhere ? bytes.substr(at, end - at) : bytes.substr(at + 1, close - at - 1));
    at = end;
    if (at == bytes.size() || bytes[at] != separator) return at;
  }
}

char separator_of(std::string_view line) {
  Cells cells;
  split_words(line, cells);
  if (cells.size() > 1 && std::ranges::any_of(cells, is_access_log_date)) return spaces;
  for (const char separator : {'\t', ';', ',', '|'}) {
    cells.clear();
    split_cells(line, separator, cells);
    if (cells.size() > 1) return separator;
  }
  return spaces;
}

class TableRows final : public Rows {
 public:
  explicit TableRows(RowBytes bytes) : bytes_{bytes} {
    // A spreadsheet may name its separator in a line of its own.
    const std::string_view line = first_line(bytes_.next_row());
    const bool names_it = line.starts_with("sep=") && line.size() == std::string_view{"sep=,"}.size();
    separator_ = names_it ? line.back() : separator_of(line);
    if (names_it) bytes_.end_row(line.size());
  }

  /// Goes to the first row that is no heading.
  bool start() {
    if (!next()) return false;
    const auto has_a_figure = [](std::string_view cell) {
      cell = trimmed(cell.substr(cell.find('=') + 1));
      return !cell.empty() && is_digit(cell.front());
    };
    if (std::ranges::any_of(cells_, has_a_figure)) return true;
    for (const std::string_view cell : cells_) headings_.emplace_back(trimmed(cell));
    return next();
  }

  bool next() override {
    do {
      const std::string_view bytes = bytes_.next_row();
      if (bytes.empty()) return false;
      cells_.clear();
      bytes_.end_row(separator_ == spaces ? split_words(bytes, cells_) : split_cells(bytes, separator_, cells_));
    } while (cells_.empty() || (!headings_.empty() && trimmed(cells_.front()) == headings_.front() &&
                                std::ranges::equal(cells_, headings_, {}, trimmed)));
    return true;
  }

  std::optional<Place> place_of(const std::string& name) override {
    const auto is_named = [&name](const std::string& heading) { return boost::iequals(heading, name); };
    Field field;
    if (const auto heading = std::ranges::find_if(headings_, is_named); heading != headings_.end()) {
      field.number = heading - headings_.begin() + 1;
    } else if (name == "date") {
      field.is_date = true;
    } else {
      field.number = name == "last" ? -1 : core::to_integer(name).value_or(0);
      field.key = name + '=';
    }
    if (index_of(field) >= cells_.size()) return std::nullopt;
    fields_.push_back(std::move(field));
    return fields_.size() - 1;
  }

  std::string_view value(Place place) const override {
    const Field& field = fields_[place];
    const std::size_t index = index_of(field);
    if (index >= cells_.size()) return {};
    std::string_view cell = trimmed(cells_[index]);
    if (field.number == 0 && take(cell, field.key) && take(cell, "\"")) take_back(cell, "\"");
    return cell;
  }

  std::int64_t line_number() const override { return bytes_.line_number(); }

 private:
  struct Field {
    std::int64_t number = 0;  ///< Zero for one that is searched for in each row.
    bool is_date = false;
    std::string key{};  ///< As in rt=0.004.
  };

  std::size_t index_of(const Field& field) const {
    if (field.number != 0) return static_cast<std::size_t>(field.number + (field.number > 0 ? -1 : std::ssize(cells_)));
    const auto is_it = [&field](std::string_view cell) {
      return field.is_date ? looks_like_a_date(cell) : cell.starts_with(field.key);
    };
    return static_cast<std::size_t>(std::ranges::find_if(cells_, is_it) - cells_.begin());
  }

  RowBytes bytes_;
  char separator_ = spaces;
  std::vector<std::string> headings_;
  std::vector<Field> fields_;
  Cells cells_;
};

}  // namespace

std::unique_ptr<Rows> table_rows(RowBytes bytes) {
  auto rows = std::make_unique<TableRows>(bytes);
  return rows->start() ? std::move(rows) : nullptr;
}

}  // namespace gcmeter::sources::requests
