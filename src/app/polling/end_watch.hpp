#pragma once

#include <chrono>
#include <optional>

#include "app/polling/stop_poller.hpp"

namespace gcmeter::app {

/// Tells how a JVM ended, by the traces that it leaves, since only its parent learns its status.
///
/// A JVM that exits in order removes the file of its counters, inside a safepoint that never ends. One that crashes
/// removes the file too, and writes a report. One that is killed, or that exits on an OutOfMemoryError, leaves the file
/// until the next JVM to start removes it.
class EndWatch {
 public:
  /// While the JVM is alive.
  explicit EndWatch(const sources::proc::Process& process);

  /// Call it again once a starting JVM is ready, since HotSpot enters the folder of its counters to make their file.
  void find_working_folder(const sources::proc::Process& process);

  /// For a child of gcmeter that has ended, before it is reaped. It does nothing for any other process.
  void read_status();
  /// After the last poll. The poller may be null. It is `ended` where the traces fit both an exit and a kill.
  model::Ending ending(const Sampler& sampler, const StopPoller* poller) const;

 private:
  bool has_crash_report(const Sampler& sampler) const;

  int pid_;
  std::chrono::system_clock::time_point since_ = std::chrono::system_clock::now();
  bool is_report_in_working_folder_ = false;
  sources::File working_folder_;  ///< Closed if a crash would not be reported there, or we could not tell.
  std::optional<model::Ending> by_status_;
};

}  // namespace gcmeter::app
