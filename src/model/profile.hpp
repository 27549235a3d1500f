#pragma once

#include <chrono>
#include <csignal>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/distribution.hpp"
#include "core/time.hpp"
#include "model/collector.hpp"
#include "model/detail.hpp"
#include "model/stop.hpp"
#include "model/timeline.hpp"

/// The profile, as schema/profile.schema.json describes it. An empty optional is a figure that is unknown.
namespace gcmeter::model {

using core::CpuTime;
using core::WallTime;
using core::WorkerTime;

enum class Runtime : std::uint8_t { hotspot, native, boehm };

/// Which way a figure leans: with `upper`, the truth is at most the figure.
enum class Bound : std::uint8_t { exact, upper, lower };

enum class SourceKind : std::uint8_t { proc, hsperfdata, gclog, jfr };

struct Source {
  SourceKind kind{};
  std::optional<std::string> file{};      ///< Without its folder.
  std::optional<std::string> injected{};  ///< The logging that gcmeter turned on.
  std::string path{};                     ///< Tells files of one name apart. It is not saved.
  bool operator==(const Source&) const = default;
};

struct Subject {
  std::optional<Runtime> runtime{};
  std::optional<std::string> version{};
  std::optional<Collector> collector{};
  std::optional<bool> generational{};
  std::optional<int> pid{};
  std::optional<std::string> name{};
  std::optional<std::vector<std::string>> options{};    ///< Heap and collector options only.
  std::optional<std::vector<std::string>> arguments{};  ///< The whole command line, which may hold secrets.
};

struct CpuGroup {
  std::string name{};
  bool gc = false;
  CpuTime cpu{};
  std::optional<WorkerTime> run_queue{};
  std::optional<std::int64_t> threads{};
};

/// The groups sum to `process`, and where `gc` is known the GC groups sum to it.
struct Cpu {
  CpuTime process{};
  std::optional<CpuTime> gc{};
  std::optional<Bound> bound{};
  std::vector<CpuGroup> groups{};
};

/// How long the GC threads were ready to run and had no CPU.
inline std::optional<WorkerTime> gc_run_queue(const Cpu& cpu) {
  if (!cpu.gc) return std::nullopt;
  WorkerTime total;
  for (const CpuGroup& group : cpu.groups) {
    if (!group.gc) continue;
    if (!group.run_queue) return std::nullopt;
    total += *group.run_queue;
  }
  return total;
}

struct Pauses {
  std::optional<std::int64_t> count{};
  std::optional<WallTime> total{};
  Bound bound = Bound::exact;
  std::optional<WallTime> max{};
  std::optional<WallTime> p50{};
  std::optional<WallTime> p99{};
  std::optional<core::Distribution> distribution{};  ///< For adding runs up. It is not saved.
  std::optional<Bound> totals_bound{};               ///< Of `count` and `total`, where it is not `bound`.

  Bound bound_of_totals() const { return totals_bound.value_or(bound); }

  static Pauses of(const core::Distribution& times, Bound bound) {
    const auto all = times.summary<WallTime>();
    if (!all) return {.count = 0, .total = WallTime{}, .bound = bound, .distribution = times};
    return {all->count, all->total, bound, all->max, all->p50, all->p99, times};
  }
};

/// Waits of application threads for memory.
struct Stalls {
  std::optional<std::int64_t> count{};
  WorkerTime total{};
  std::optional<WallTime> max{};
  std::optional<Bound> bound{};  ///< Unset if it is exact.
};

struct Safepoints {
  std::int64_t count = 0;
  std::optional<WallTime> stopped{};  ///< Includes `reach`.
  std::optional<WallTime> reach{};
  std::optional<WallTime> max_stopped{};
  std::optional<WallTime> max_reach{};
  std::optional<Bound> bound{};         ///< Unset if it is exact.
  std::optional<Bound> totals_bound{};  ///< Of `count`, `stopped` and `reach`, where it is not `bound`.

  Bound bound_of_totals() const { return totals_bound.value_or(bound.value_or(Bound::exact)); }
};

enum class MemoryArea : std::uint8_t { heap, metaspace };

/// The first sign that an allocation failed for good, so that the program got an OutOfMemoryError.
struct OutOfMemory {
  /// Strongest first.
  enum class Evidence : std::uint8_t {
    logged,
    inferred,  ///< The collector's last resort made no room.
    possible,  ///< A run that only just had enough looks the same.
  };

  MemoryArea area{};
  Evidence evidence{};
  std::optional<WallTime> at{};

  bool is_sure() const { return evidence != Evidence::possible; }
};

/// What tells one life of a JVM from another, in a file that has no list of its pauses.
struct Fingerprint {
  /// The last collection that the counters saw.
  struct LastPause {
    WallTime uptime{};  ///< At its start.
    WallTime duration{};
    std::optional<std::int64_t> number{};  ///< From 1, where the counters count pauses exactly.
  };

  std::optional<std::chrono::system_clock::time_point> jvm_start{};
  std::optional<WallTime> uptime_at_start{};  ///< Of the time that the run's figures cover.
  std::optional<LastPause> last_pause{};
};

struct Warning {
  std::string code{};
  std::string message{};  ///< The reason and the remedy.
  bool operator==(const Warning&) const = default;
};

/// The CPU limit of the process's cgroup.
struct Quota {
  double cpus = 0;
  std::optional<WorkerTime> throttled{};  ///< Summed over CPUs, and for all of the cgroup's processes.
};

/// Where a trace has the events of a run.
struct TracePlace {
  int process = 0;
  WallTime start{};
};

/// The figures of one process, or of several added up.
struct Run {
  Subject subject{};
  std::vector<Source> sources{};
  std::optional<std::chrono::system_clock::time_point> start_time{};
  std::optional<WallTime> wall{};
  std::optional<int> cpus{};
  std::optional<std::int64_t> peak_rss_bytes{};
  std::optional<Cpu> cpu{};
  std::optional<Pauses> pauses{};
  std::optional<Safepoints> safepoints{};
  std::optional<Stalls> stalls{};
  std::vector<Utilisation> utilisation{};
  std::vector<Trigger> triggers{};  ///< Most frequent first.
  std::optional<Heap> heap{};
  std::vector<Phase> phases{};      ///< In tree order.
  std::vector<Stop> worst_stops{};  ///< Longest first.
  std::vector<Warning> warnings{};
  std::optional<Quota> quota{};
  std::vector<PauseBin> pause_histogram{};
  std::optional<Timeline> timeline{};  ///< Only in `runs`.
  std::vector<Finding> findings{};     ///< Costliest first.
  std::optional<OutOfMemory> out_of_memory{};
  Fingerprint fingerprint{};  ///< Only in `runs`.
  bool may_repeat = false;    ///< It may be another of the profile's runs once more, and is left out of the sums.

  // These are not saved.
  bool legacy_log = false;
  Activity activity{};
  std::optional<Cycle> cycle{};
  std::optional<TracePlace> trace{};
};

/// The command that `gcmeter run` started, launchers and all.
struct Command {
  std::optional<CpuTime> cpu{};  ///< Its own, and that of the descendants that were waited for.
  int exit_status = 0;           ///< 128 + N after signal N.
  std::optional<int> signal{};
  bool interrupted_by_terminal = false;  ///< The signal was that of Ctrl-C.
  std::optional<std::string> failure{};  ///< Why `compare` did not count the run.

  /// A server is measured until it is told to stop, which is no failure.
  bool failed() const {
    return failure || (exit_status != 0 && exit_status != 128 + SIGTERM && exit_status != 128 + SIGINT);
  }
};

/// The names and values of `compare -L`.
using Parameters = std::vector<std::pair<std::string, std::string>>;

/// The call of `compare` that saved a profile.
struct SavedBy {
  std::chrono::system_clock::time_point start_time{};
  std::int64_t configuration = 0;  ///< From 1.
};

struct Profile {
  Run total{};
  std::vector<Run> runs{};
  std::optional<Command> command{};
  bool was_saved = false;  ///< Some of it was read from a profile.
  std::optional<Parameters> parameters{};
  std::optional<SavedBy> saved_by{};
};

}  // namespace gcmeter::model
