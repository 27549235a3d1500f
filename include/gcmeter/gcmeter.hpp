#pragma once

#include <pthread.h>
#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "gcmeter/cpu.hpp"
#include "gcmeter/cycle.hpp"
#include "gcmeter/phases.hpp"
#include "gcmeter/scopes.hpp"
#include "gcmeter/version.h"

/// CPU accounting and phase timings for a collector, runtime or storage engine.
namespace gcmeter {

/// Of the library that is linked, such as "0.2.0".
const char* version() noexcept;

struct Options {
  std::uint32_t max_workers = 64;  ///< Worker ids are below this.
  /// Threads that are in groups at once, and also those that are in GC operations at once. By default it is as many as
  /// the kernel allows. Their room is reserved as address space, and takes memory only as it is used.
  std::uint32_t max_threads = UINT32_MAX;
  std::uint32_t max_open_cycles = 4;

  /// Publish counters for jstat, jcmd and gcmeter. One meter in a process can.
  bool hsperfdata = false;
  std::string runtime = "native";  ///< The host's name in a profile.

  std::string jfr_path{};                   ///< Record to this file, which is replaced.
  std::uint64_t jfr_max_bytes = 64 << 20U;  ///< From 64 KiB to 1 GiB. For all its files together: the oldest make room.

  /// Time workers with the processor's cycle counter where the kernel trusts it. Otherwise all uses CLOCK_MONOTONIC.
  bool cycle_counter = true;
  /// Like `assert`, it follows the build of the file that makes the options. The library never makes any by default.
#ifdef NDEBUG
  bool abort_on_misuse = false;
#else
  bool abort_on_misuse = true;
#endif

  std::string runtime_version{};
  std::string program{};             ///< What the runtime runs, such as a script. By default it is the executable.
  std::uint64_t max_heap_bytes = 0;  ///< 0 if the heap has no limit.
  /// A new file begins at this age, or when the last has an eighth of `jfr_max_bytes`.
  std::chrono::seconds jfr_rotate_after = std::chrono::hours{24};
};

/// What went wrong so far. None of it is logged, or harms the host.
struct Problems {
  std::int64_t misuses = 0;
  std::string_view last_misuse{};  ///< A string literal.
  std::int64_t unreadable_clocks = 0;
  std::int64_t over_limit = 0;      ///< Cycles and threads that were not measured, for want of room.
  std::int64_t dropped_events = 0;  ///< Missing from the recording, but not from the statistics.
  std::error_code hsperfdata{};     ///< `device_or_resource_busy` if the process already has such a file.
  std::error_code jfr{};
};

struct CollectorFigures {
  std::string name{};
  std::optional<Summary<WallTime>> cycles{};
  std::optional<std::int64_t> objects_collected{};
};

/// Since the meter was made.
struct Statistics {
  std::vector<CollectorFigures> collectors{};  ///< By id.
  std::optional<Summary<WallTime>> pauses{};   ///< The net time of each entry into an outermost pause.
  std::optional<Summary<WallTime>> stalls{};
  std::vector<Utilisation> utilisation{};  ///< From the gross time of pauses.
  std::vector<PhaseFigures> phases{};
  Problems problems{};

  std::string table() const;
};

/// Any threads may call it at once. A member that is `noexcept` never allocates, locks, does I/O or waits for another
/// thread, so it is safe while the world is stopped. The others are not.
class Meter : detail::Pinned {
 public:
  /// Sizes all storage. A file that cannot be made is reported by `problems` and `flush`, and the rest works.
  explicit Meter(const Phases& phases = {}, const Options& options = {});
  /// Shuts down. No scope may be open, and no thread that is still joined may be exiting.
  ~Meter();

  /// A group of the host's own, of which there may be 26. The name is new, and has up to 31 letters, digits and
  /// underscores; otherwise this throws std::invalid_argument.
  GroupId add_group(std::string_view name, bool gc);

  /// Puts the calling thread in a group from now on. All its time counts, up to its exit.
  Membership join(GroupId group);
  /// Puts a live thread of this process in a group from now on. If it exits, its time up to the last update counts.
  Membership enroll(GroupId group, pthread_t thread) noexcept;
  Membership enroll_tid(GroupId group, pid_t tid) noexcept;

  GcOperation gc_operation() noexcept;

  /// Reads the clocks of a group's threads, or of all. Counters never go back.
  void update(GroupId group) noexcept;
  void update() noexcept;
  /// Updates first.
  CpuUsage cpu_usage() noexcept;

  Cycle begin_cycle(const CycleOptions& options = {}) noexcept;
  /// Work outside any cycle.
  PhaseScope phase(PhaseId phase) noexcept;
  Stall stall() noexcept;
  /// The same two, for times that the host already has.
  void add_phase(PhaseId phase, const PhaseTimes& times) noexcept;
  void add_stall(Interval time) noexcept;

  Statistics statistics() const;
  Problems problems() const noexcept;

  /// While it is off, nothing is counted. A cycle or scope that it was off for at any time is dropped.
  void set_enabled(bool enabled) noexcept;

  /// Updates, and brings the counters and the recording up to date. It is the only I/O: call it after each cycle,
  /// outside pauses. Returns the error of either file. A forked child may not write them.
  std::error_code flush();

  /// Stops all recording, flushes, closes the recording and removes the counters. Figures stay readable. `exit` calls
  /// it for a meter that is still alive.
  std::error_code shutdown();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace gcmeter
