#pragma once

#include <optional>
#include <span>

#include "app/watch/schedule.hpp"
#include "app/watch/throttle_watch.hpp"
#include "model/group_rule.hpp"
#include "model/observation.hpp"
#include "sources/hsperf/live_counters.hpp"
#include "sources/proc/thread_sampler.hpp"

namespace gcmeter::app {

/// Whether a process is a JVM: by what it maps or, where we may not see that, by the names of its threads.
bool is_jvm(const sources::proc::Process& process, const std::optional<sources::proc::MappedFiles>& files);

/// Takes the readings of one process, for every command. Its owner decides when, and every call takes the same process.
class Sampler {
 public:
  /// How far a reading looks for threads before it reads their clocks.
  enum class Threads : std::uint8_t { none, known, newest, all };
  struct Reading {
    core::CpuTime cpu{};
    sources::proc::MemorySize memory{};
    Instant at{};
  };

  /// The rules must outlive it. Exited threads beyond so many are folded together.
  Sampler(int pid, std::span<const model::GroupRule> rules, std::size_t exited_kept_apart);

  /// Reads what the process is, and finds its counters. False if it is too near its end to say.
  bool identify(const sources::proc::Process& process, const std::optional<sources::proc::MappedFiles>& files);
  /// Nothing once the process has ended, and its threads then stay as last read.
  std::optional<Reading> read(const sources::proc::Process& process, Threads wanted);
  /// Its identity, threads and counters. The times of the window are for the owner to add.
  model::Observation observe(tl::expected<model::Counters, model::CountersGap> values) const;

  /// For an owner that holds many processes for long: drops the command line, and descriptors that are seldom used.
  void slim_down();

  const model::Identity& identity() const { return identity_; }
  sources::proc::ThreadSampler threads;
  sources::hsperf::LiveCounters counters;
  ThrottleWatch throttle;

 private:
  model::Identity identity_;
  sources::proc::AddressSpace address_space_;
};

}  // namespace gcmeter::app
