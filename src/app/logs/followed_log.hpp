#pragma once

#include <optional>
#include <set>
#include <string>

#include "analysis/events/run_collector.hpp"
#include "app/watch/schedule.hpp"
#include "model/result.hpp"
#include "sources/hotspot_log/log_reader.hpp"
#include "sources/logs/seen_lines.hpp"
#include "sources/logs/segments.hpp"
#include "sources/text/rotating_file.hpp"

namespace gcmeter::app {

/// The log of a live JVM, read as it is written so that rotation loses nothing.
class FollowedLog {
 public:
  static constexpr std::string_view no_data = "the log has no GC data";

  /// Positions in the run count from `origin`.
  FollowedLog(sources::RotatingFile file, const model::Query& query, model::Stamp origin)
      : file_{std::move(file)}, builder_{{query, origin}} {}

  /// Reads a bounded amount, so that sampling is not held up. True if more is waiting.
  bool poll();
  /// Reads all that has been written.
  void catch_up();
  void start_window_at(model::Window::Edge start) { builder_.window().from = start; }
  bool was_found() const { return file_.was_found(); }

  /// The JVM's run, which is the last in the log, up to `end` if that is given. Nothing if none of it is in the window.
  Result<std::optional<analysis::RecordedRun>> finish(std::optional<model::Window::Edge> end = std::nullopt);

 private:
  /// False if nothing was waiting.
  bool read_batch();
  void add(std::string_view text, const std::string& file);

  sources::RotatingFile file_;
  model::Names names_;
  analysis::RunCollector builder_;
  std::unique_ptr<sources::logs::LineDescriber> describer_ = sources::hotspot_log::syntax.make_describer();
  std::unique_ptr<sources::logs::RunParser> parser_ = sources::hotspot_log::syntax.make_parser(builder_, names_);
  sources::logs::Cutter cutter_;
  sources::logs::SeenLines seen_;
  std::set<std::string> file_names_;
  std::string unread_;  ///< The start of a line.
  std::uint32_t lines_ = 0;
  Instant next_look_;
  std::optional<std::string> failure_;
};

}  // namespace gcmeter::app
