#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "model/events.hpp"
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
  void add(std::string_view line, Place place);
  /// The next line is another run's. A run in which no line was a JVM's is not reported.
  void end_run();

  LogRun& run();

 private:
  struct Parsers;
  void check_origin(const Place& place);

  std::string origin_;
  std::string earlier_origin_;
  model::RunSinks& sinks_;
  model::Names& names_;
  std::unique_ptr<Parsers> parsers_;
};

}  // namespace gcmeter::sources::hotspot_log
