#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string_view>

#include "model/events.hpp"
#include "sources/hotspot_log/decorators.hpp"
#include "sources/hotspot_log/log_run.hpp"

namespace gcmeter::sources::hotspot_log {

/// Turns the lines of logs of either kind into events, and notices where the JVM was started again. Anything else may
/// be mixed in. It throws `InputError` at a limit.
class LogReader {
 public:
  LogReader(model::RunSinks& sinks, model::Names& names);
  LogReader(const LogReader&) = delete;
  LogReader& operator=(const LogReader&) = delete;
  ~LogReader();

  /// The line is not empty, and the place's file outlives the run.
  void add(std::string_view line, const Place& place, std::string_view origin = {});
  /// The next line is another run's. A run in which no line was a JVM's is not reported.
  void end_run();

  LogRun& run();
  /// Whether the lines so far are as a JVM writes them, or as JVMs do that take turns. If not, the figures may be wrong
  /// until the lines have been untangled.
  bool is_in_order() const { return is_in_order_; }

 private:
  struct Parsers;
  void check_writer(const UnifiedLine& line, std::string_view origin);
  void check_run(const LogRun& ended);

  bool is_in_order_ = true;
  std::optional<std::string> origin_;
  std::string writer_;
  std::string writer_name_;
  std::set<std::int64_t> starts_;  ///< Of the JVMs so far that have both clocks.
  std::size_t runs_ = 0;
  bool all_are_announced_ = true;
  bool all_have_own_starts_ = true;
  model::RunSinks& sinks_;
  model::Names& names_;
  std::unique_ptr<Parsers> parsers_;
};

}  // namespace gcmeter::sources::hotspot_log
