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

  /// From now on it reads a JVM's memory for counters that have no file.
  void allow_reading_memory() { may_read_memory_ = true; }
  /// Where that is allowed, for a JVM that has started. After it, `memory` is there if the kernel lets us read it.
  void read_flags(const sources::proc::Process& process);
  sources::memory::JvmMemory* memory() const { return memory_.get(); }
  bool may_read_memory() const { return may_read_memory_; }

  /// For an owner that holds many processes for long: drops the command line, and descriptors that are seldom used.
  void slim_down();

  const model::Identity& identity() const { return identity_; }
  sources::proc::ThreadSampler threads;
  sources::hsperf::LiveCounters counters;
  ThrottleWatch throttle;

 private:
  void open_memory(const sources::proc::Process& process);
  void find_counters_in_memory(const sources::proc::Process& process);

  model::Identity identity_;
  bool may_read_memory_ = false;
  bool memory_denied_ = false;
  std::uint64_t jvm_library_ = 0;  ///< Its address, until it has been tried.
  std::shared_ptr<sources::memory::JvmMemory> memory_;
  std::vector<model::Flag> flags_;
  sources::proc::AddressSpace address_space_;
};

}  // namespace gcmeter::app
