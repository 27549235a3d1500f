#pragma once

#include <optional>
#include <vector>

#include "app/polling/end_watch.hpp"
#include "app/polling/jvm_clock.hpp"
#include "app/recorder/jvm_files.hpp"
#include "app/watch/sampler.hpp"
#include "model/host.hpp"

namespace gcmeter::app {

/// Records one JVM: its stops with what the scheduler did in them, its CPU by group, and its end.
class JvmRecorder {
 public:
  /// `about` is the JVM's life so far, which is recorded too if it is `from_birth`. Every call takes the same sampler.
  JvmRecorder(RecordFolder& folder, const model::Run& about, JvmClock clock, bool from_birth, const Sampler& sampler,
              const sources::proc::Process& process);

  void add_stops(std::vector<model::polled::Event> events, Sampler& sampler);
  /// After the sampler has read the threads.
  void add_sample(const model::LiveProcess& figures, const Sampler& sampler, bool is_in_a_stop);
  void add_memory(const model::Memory& reading);
  void note_alive() { memory_kills_.mark(); }
  /// The poller may be null. After this it needs nothing of the process, and can still be flushed.
  void add_end(const Sampler& sampler, const StopPoller* poller);
  /// False if some events could not be written yet.
  bool flush() {
    files_.flush(ended_at_.value_or(uptime()), clock_.origin_epoch_ns());
    return files_.has_written_all();
  }

 private:
  std::int64_t uptime() const { return std::max<std::int64_t>(clock_.uptime(Clock::now()), 0); }
  model::ActivitySample activity(const Sampler& sampler) const;
  std::optional<model::polled::Waits> waits_in(WallTime stopped, WallTime paused, Sampler& sampler);

  JvmClock clock_;
  std::int64_t sampled_at_;
  JvmFiles files_;
  std::chrono::nanoseconds birth_;
  std::optional<model::Collector> collector_;
  sources::proc::MemoryKills memory_kills_;
  std::optional<EndWatch> end_watch_;
  std::optional<std::int64_t> ended_at_;
  std::vector<model::CpuGroup> groups_;
  WorkerTime throttled_;
  WorkerTime stolen_;
  model::ActivitySample before_stop_;
};

}  // namespace gcmeter::app
