#pragma once

#include <optional>

#include "model/profile.hpp"
#include "sources/proc/cgroup.hpp"

namespace gcmeter::app {

/// Counts the throttling of a process's cgroup from the first look on, also across a move or a change of limit.
class ThrottleWatch {
 public:
  /// Finds the limits anew, which opens several files.
  void find(const sources::proc::Process& process, std::string_view cgroups) {
    auto found = sources::proc::CpuLimits::of(cgroups);
    if (found == limits_ || (!found && process.thread_count() == 0)) return;
    read();
    limits_ = std::move(found);
    last_ = limits_ ? limits_->throttled() : std::nullopt;
  }

  void read() {
    const auto now = limits_ ? limits_->throttled() : std::nullopt;
    if (now && last_ && *now > *last_) total_ += *now - *last_;
    last_ = now;
  }

  void start_window() { total_ = {}; }
  std::optional<WorkerTime> throttled() const { return last_ ? std::optional{total_} : std::nullopt; }
  std::optional<double> quota() const { return limits_ ? limits_->quota() : std::nullopt; }

 private:
  std::optional<sources::proc::CpuLimits> limits_;
  std::optional<WorkerTime> last_;
  WorkerTime total_;
};

}  // namespace gcmeter::app
