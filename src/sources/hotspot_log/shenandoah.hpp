#pragma once

#include <map>
#include <string_view>

#include "sources/hotspot_log/indented_rows.hpp"
#include "sources/hotspot_log/log_run.hpp"

namespace gcmeter::sources::hotspot_log {

/// Shenandoah's triggers and per-cycle tables, which are the same in both kinds of log. The table that it prints at
/// exit only repeats them.
class ShenandoahLines {
 public:
  explicit ShenandoahLines(LogRun& run) : run_{run} {}

  /// False if the line is not one of these.
  bool add(std::string_view text, std::size_t indent);
  /// Hands over the branch that is still open.
  void flush();

 private:
  bool add_trigger(std::string_view text);
  bool add_row(std::string_view text, std::size_t indent);
  /// In a cycle of the old generation, rows of workers may come without their phase. They go where they were before.
  void find_parent_of(model::Name total, std::size_t indent);

  LogRun& run_;
  Outline outline_;
  Rows rows_;
  WallTime gross_;  ///< Of the pause whose net time comes next.
  std::map<model::Name, Rows> parents_;
  bool last_row_has_workers_ = false;
  bool has_tables_ = false;
};

}  // namespace gcmeter::sources::hotspot_log
