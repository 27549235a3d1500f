#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "analysis/live/running_totals.hpp"
#include "app/watch/sampler.hpp"
#include "app/watch/schedule.hpp"
#include "sources/hsperf/decode.hpp"
#include "sources/proc/address_space.hpp"
#include "sources/proc/thread_sampler.hpp"

namespace gcmeter::app {

/// A JVM or library host that is read now and then, for as long as it lives. Between readings it keeps its counters and
/// its threads' clocks open, while descriptors are plentiful.
class TrackedProcess {
 public:
  /// Null unless it is a JVM that has started, or a library host. `files` is what it maps, where we may know that.
  static std::unique_ptr<TrackedProcess> adopt(const sources::proc::Process& process,
                                               const std::optional<sources::proc::MappedFiles>& files,
                                               std::int64_t serial);

  explicit TrackedProcess(const sources::proc::Process& process);

  /// False once it has ended, or has become another program.
  bool refresh();
  const model::LiveProcess& figures() const { return *figures_; }

 private:
  std::optional<model::Observation> observe(const sources::proc::Process& process, bool list_all,
                                            sources::hsperf::Filter wanted);
  bool is_still_itself(const sources::proc::Process& process) const;
  void read_cgroup(const sources::proc::Process& process, bool find_anew);

  std::chrono::nanoseconds birth_;
  Instant started_;
  Sampler sampler_;
  std::optional<analysis::RunningTotals> totals_;
  model::LiveProcess* figures_ = nullptr;
  std::int64_t refreshes_ = 0;
};

}  // namespace gcmeter::app
