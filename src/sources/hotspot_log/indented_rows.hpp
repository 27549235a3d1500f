#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "sources/hotspot_log/log_run.hpp"

namespace gcmeter::sources::hotspot_log {

/// Turns indentation into depth in a tree.
class Outline {
 public:
  std::size_t depth_of(std::size_t indent);
  void clear() { indents_.clear(); }

 private:
  std::vector<std::size_t> indents_;
};

/// G1's timings of a pause and its workers, and those of reference processing, in either kind of log.
class IndentedRows {
 public:
  /// Adds the row that the text gives, if any. False if the text is no such line.
  bool add(std::string_view text, std::size_t indent, model::Names& names, Rows& rows);
  /// The next row starts another tree.
  void clear() {
    outline_.clear();
    awaits_list_ = false;
  }

 private:
  bool add_summary(std::string_view label, std::string_view figures, std::size_t indent, model::Names& names,
                   Rows& rows);
  static bool add_listed_workers(std::string_view text, Rows& rows);
  void add_row(model::PhaseRow row, std::size_t indent, Rows& rows);

  Outline outline_;
  std::int64_t workers_ = 0;  ///< JDK 8 gives their number once for a pause.
  /// JDK 8 at its finest level lists each worker, and sums them up on the next line.
  std::string listed_label_;
  std::size_t listed_indent_ = 0;
  std::vector<model::WorkerSpan> listed_;
  bool awaits_list_ = false;  ///< Later JDKs list the workers on the line after their summary.
};

/// Whether a text could name a phase, as opposed to being a sentence with figures in it.
bool is_phase_name(std::string_view text);

}  // namespace gcmeter::sources::hotspot_log
