#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "analysis/live/running_totals.hpp"
#include "app/fleet/recent_stops.hpp"
#include "app/polling/stop_poller.hpp"
#include "app/recorder/jvm_recorder.hpp"
#include "app/watch/resident_watch.hpp"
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
                                               std::int64_t serial, bool reads_memory);

  explicit TrackedProcess(const sources::proc::Process& process);

  /// Begins to find a JVM's single stops, to be diagnosed or to be recorded in a folder that outlives it.
  void follow(const sources::proc::Process& process, bool diagnoses, RecordFolder* folder);
  bool is_polled() const { return poller_ != nullptr; }
  void poll(Instant now);

  /// Since the last refresh. It is cheap.
  bool has_been_busy() const;
  /// False once it has ended, or has become another program.
  bool refresh();
  const model::LiveProcess& figures() const { return *figures_; }

  // These do nothing unless it is being recorded.
  void record_sample();
  /// Hands over the recorder, whose last events have yet to be flushed.
  std::unique_ptr<JvmRecorder> record_end();
  void flush();

 private:
  std::optional<model::Observation> observe(const sources::proc::Process& process, bool list_all,
                                            sources::hsperf::Filter wanted);
  bool is_still_itself(const sources::proc::Process& process) const;
  void read_cgroup(const sources::proc::Process& process, bool find_anew);
  void read_memory(const sources::proc::Process& process);

  std::chrono::nanoseconds birth_;
  Instant started_;
  Sampler sampler_;
  std::optional<model::Observation> first_seen_;  ///< Until it is followed.
  std::optional<analysis::RunningTotals> totals_;
  model::LiveProcess* figures_ = nullptr;
  std::int64_t refreshes_ = 0;
  ResidentWatch resident_;

  std::optional<JvmClock> clock_;
  std::unique_ptr<StopPoller> poller_;
  Instant last_stop_;
  Instant next_poll_;
  std::unique_ptr<RecentStops> recent_;
  std::unique_ptr<JvmRecorder> recorder_;
};

}  // namespace gcmeter::app
