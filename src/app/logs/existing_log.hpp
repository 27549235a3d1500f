#pragma once

#include <memory>
#include <string>

#include "app/logs/followed_log.hpp"
#include "model/observation.hpp"
#include "sources/proc/process.hpp"

namespace gcmeter::app {

/// The GC log that a running JVM writes by its own options.
class ExistingLog {
 public:
  /// With no path, it is looked for among the files that the process has open. It throws `InputError`.
  ExistingLog(const sources::proc::Process& process, const std::string& path);

  /// Reads what it and its rotated files hold so far. `seen` is the life of the process up to now.
  void begin(const model::Observation& seen, const model::Query& query, bool for_a_later_window);
  /// Once the later window has begun.
  void open_window(std::chrono::system_clock::time_point start);
  bool poll() { return log_->poll(); }
  void add_to(model::MeasuredRun& live, const model::Observation& seen);

 private:
  sources::RotatingFile::Where where_;
  std::unique_ptr<FollowedLog> log_;
};

}  // namespace gcmeter::app
