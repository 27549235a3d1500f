#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "output/compare/documents.hpp"

namespace gcmeter::output {

using Row = std::vector<std::string>;

/// The first row has the headings.
struct Table {
  std::vector<Row> rows{};
  std::vector<std::string> sentences{};
};

/// Lines through points. Both axes start at zero, unless `across_is_log`.
struct Chart {
  struct Point {
    double x = 0;
    double y = 0;
    bool is_marked = false;
    std::string label{};      ///< A word or two above it, such as "now".
    bool has_failed = false;  ///< It is then a cross on the axis, and no part of the line.
  };
  struct Series {
    std::string name{};
    std::vector<Point> points{};
  };
  std::string title{};
  model::Metric::Unit across{};
  model::Metric::Unit up{};
  bool across_is_log = false;
  std::vector<Series> series{};
  std::string axes{};  ///< A sentence on what they show, where the title does not say.
};

/// A conclusion and the tables behind it, in words that are the same in the terminal, in Markdown and in a page.
struct Sheet {
  std::string command{};  ///< Of gcmeter, such as "tune".
  std::vector<std::string> verdict{};
  std::string paste{};  ///< A line that is never wrapped.
  std::vector<Table> tables{};
  std::vector<Chart> charts{};  ///< Only a page has them.
  std::vector<std::string> notes{};
  std::string manifest{};          ///< Lines of YAML, which follow the tables.
  bool ends_with_verdict = false;  ///< In the terminal, where it follows minutes of progress.
};

std::string plain_text(Table table, std::size_t label_width);
/// Entities, unlike backslashes, also keep GitHub from seeing mentions and links.
std::string markdown(std::string_view words);
std::string markdown(const Table& table);

Documents documents_of(const Sheet& sheet, std::string json);

}  // namespace gcmeter::output
