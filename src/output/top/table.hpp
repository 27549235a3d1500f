#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "model/host.hpp"

/// The lines of `top`.
namespace gcmeter::output {

struct TopOrder {
  std::size_t column = 0;
  bool reversed = false;

  /// By the column with this heading.
  static TopOrder by(std::string_view heading);
  /// By the next column that can be sorted, to the left (-1) or the right (1).
  TopOrder moved(int step) const;
  std::string_view heading() const;
};

/// Those whose pid, name, container, JDK or collector has `filter` in it, whatever the case.
std::vector<const model::Load*> top_rows(std::span<const model::Load> loads, TopOrder order, std::string_view filter);

struct TopStyle {
  std::size_t width = 0;
  bool history = true;
  bool unicode = true;
};

/// The headings, and then a line for each row. Columns that do not fit are left out, the least useful first.
std::vector<std::string> top_table(std::span<const model::Load* const> rows, TopOrder order, TopStyle style);

std::string top_summary(const model::Host& host, std::span<const model::Load> loads);

/// One process: its groups, and why figures are missing.
std::vector<std::string> top_detail(const model::Load& load, TopStyle style);

/// The weightiest finding of each process that has one, after a blank line.
std::string top_findings(std::span<const model::Load> loads);

}  // namespace gcmeter::output
