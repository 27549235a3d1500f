#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "core/distribution.hpp"
#include "core/time.hpp"
#include "model/collector.hpp"
#include "model/field.hpp"
#include "model/runtime.hpp"

/// The sums of a run. An empty optional is a figure that is unknown.
namespace gcmeter::model {

using core::CpuTime;
using core::WallTime;
using core::WorkerTime;

/// Which way a figure leans: with `upper`, the truth is at most the figure.
enum class Bound : std::uint8_t { exact, upper, lower };

enum class SourceKind : std::uint8_t { proc, hsperfdata, gclog, jfr, heap_dump, histogram };

struct Source {
  SourceKind kind{};
  std::optional<std::string> file{};      ///< Without its folder.
  std::optional<std::string> injected{};  ///< The logging that gcmeter turned on.
  std::string path{};                     ///< Tells files of one name apart. It is not saved.
  bool operator==(const Source&) const = default;

  static void fields(auto& field) {
    field(&Source::kind, {"kind"});
    field(&Source::file, {"file", Presence::if_set, "Its name, without its folder."});
    field(&Source::injected, {"injected", Presence::if_set, "The logging that gcmeter turned on."});
  }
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
  std::optional<std::string> origin{};
  std::optional<std::string> host_name{};
  std::optional<std::string> host_version{};
  bool has_legacy_log = false;  ///< Its log is in the format of JDK 8 and earlier. This is not saved.

  static void fields(auto& field) {
    field(&Subject::runtime, {"runtime", Sum::same, Join::always});
    field(&Subject::version, {"version", Sum::same, Join::always});
    field(&Subject::collector, {"collector", Sum::same, Join::always});
    field(&Subject::generational, {"generational", Sum::same, Join::always});
    field(&Subject::pid, {"pid", Sum::same, Join::always, "In gcmeter's pid namespace."});
    field(&Subject::name, {"name", Sum::same, Join::always, "The main class, jar or executable."});
    field(&Subject::options, {"options", Sum::same, Join::always, "Heap and collector options."});
    field(&Subject::arguments, {"arguments", Sum::same, Join::always, Presence::if_allowed,
                                "The whole command line, only with --with-arguments."});
    field(&Subject::origin, {"origin", Sum::same, Join::always, Presence::if_set,
                             "What tells it from the other JVMs in its input, such as a host, pod or stream."});
    field(&Subject::host_name,
          {"host_name", Sum::same, Join::always, Presence::if_set, "Of the runtime that uses libgcmeter."});
    field(&Subject::host_version, {"host_version", Sum::same, Join::always, Presence::if_set});
  }
};

struct CpuGroup {
  std::string name{};
  bool gc = false;
  CpuTime cpu{};
  std::optional<WorkerTime> run_queue{};
  std::optional<std::int64_t> threads{};

  /// GC groups come first and the remainder last. Among equals, the standard groups come before the user's.
  std::tuple<bool, bool, std::ptrdiff_t, std::string_view> rank() const;

  static constexpr bool is_keyed = true;
  static void fields(auto& field) {
    field(&CpuGroup::name, {"name", Sum::key});
    field(&CpuGroup::gc, {"gc", Sum::key});
    field(&CpuGroup::cpu, {"cpu_ns", Sum::add});
    field(&CpuGroup::run_queue,
          {"run_queue_ns", Sum::add, "Time ready to run without a CPU, summed over its threads."});
    field(&CpuGroup::threads, {"threads", Sum::add, "Those that were seen, exited ones too."});
  }
};

/// The groups sum to `process`, and where `gc` is known the GC groups sum to it.
struct Cpu {
  CpuTime process{};
  std::optional<CpuTime> gc{};
  std::optional<Bound> bound{};
  std::vector<CpuGroup> groups{};

  void add(const Cpu& part);
  static void fields(auto& field) {
    field(&Cpu::process, {"process_ns", Sum::add, "The sum of all groups."});
    field(&Cpu::gc, {"gc_ns", Sum::add, "The sum of the GC groups."});
    field(&Cpu::bound, {"bound", Sum::by_hand, "Which way gc_ns leans: with upper, the truth is at most the figure."});
    field(&Cpu::groups, {"groups", Sum::by_key});
  }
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
  std::optional<std::int64_t> full{};
  std::optional<CpuTime> cpu{};
  std::optional<WallTime> p75{};
  std::optional<WallTime> p95{};
  std::optional<WallTime> p999{};
  std::optional<std::int64_t> over_10ms{};
  std::optional<std::int64_t> over_100ms{};
  std::optional<std::int64_t> over_1s{};

  Bound bound_of_totals() const { return totals_bound.value_or(bound); }

  /// What a run whose pauses are unknown adds to a sum.
  static Pauses unseen() { return {.count = 0, .total = WallTime{}, .bound = Bound::lower}; }
  void add(const Pauses& part);

  static Pauses of(const core::Distribution& times, Bound bound) {
    const auto all = times.summary<WallTime>();
    if (!all) return {.count = 0, .total = WallTime{}, .bound = bound, .distribution = times};
    Pauses pauses{.count = all->count, .total = all->total, .bound = bound, .max = all->max, .distribution = times};
    pauses.take_quantiles();
    return pauses;
  }

  /// From `distribution`.
  void take_quantiles() {
    if (!distribution || distribution->count() == 0) return;
    for (const auto& [figure, per_mille] : {std::pair{&p50, 500}, {&p75, 750}, {&p95, 950}, {&p99, 990}, {&p999, 999}})
      *figure = WallTime::from_ns(distribution->quantile(per_mille));
  }

  static void fields(auto& field) {
    field(&Pauses::count, {"count", Sum::add});
    field(&Pauses::total, {"total_ns", Sum::add});
    field(&Pauses::max, {"max_ns", Sum::largest_known});
    field(&Pauses::p50, {"p50_ns"});
    field(&Pauses::p75, {"p75_ns", Presence::if_set});
    field(&Pauses::p95, {"p95_ns", Presence::if_set});
    field(&Pauses::p99, {"p99_ns"});
    field(&Pauses::p999, {"p999_ns", Presence::if_set});
    field(&Pauses::over_10ms, {"over_10ms_count", Sum::add, Presence::if_set});
    field(&Pauses::over_100ms, {"over_100ms_count", Sum::add, Presence::if_set});
    field(&Pauses::over_1s, {"over_1s_count", Sum::add, Presence::if_set});
    field(&Pauses::full, {"full_count", Sum::add, Presence::if_set, "Of them, the full collections."});
    field(&Pauses::cpu, {"cpu_ns", Sum::add, Presence::if_set,
                         "User and system time in them, where a log gives it for each. Logs round each to 10 ms."});
    field(&Pauses::bound,
          {"bound", Sum::by_hand, "Which way these lean: with lower, the truth is at least the figure."});
    field(&Pauses::totals_bound, {"totals_bound", Presence::if_set, "Of count and total_ns, where it is not bound."});
  }
};

/// One kind of cycle in a host of the library, such as a generation.
struct CycleKind {
  std::string name{};
  std::int64_t count = 0;
  std::int64_t untimed = 0;
  WallTime paused{};
  std::optional<WallTime> longest{};
  std::optional<std::int64_t> objects{};

  void add(const CycleKind& part);
  static constexpr bool is_keyed = true;
  static void fields(auto& field) {
    field(&CycleKind::name, {"name", Sum::key});
    field(&CycleKind::count, {"count", Sum::add});
    field(&CycleKind::untimed,
          {"untimed_count", Sum::add, "Of them, those before the meter began, which are not among the pauses."});
    field(&CycleKind::paused, {"pause_total_ns", Sum::add});
    field(&CycleKind::longest, {"pause_max_ns", Sum::largest_known});
    field(&CycleKind::objects, {"objects_collected", Sum::by_hand});
  }
};

/// The 60 s with the most pause time, and those with the most allocation.
struct WorstMinute {
  double pause_share = 0;
  WallTime paused_from{};
  std::optional<std::int64_t> allocation_rate{};
  std::optional<WallTime> allocated_from{};

  static void fields(auto& field) {
    field(&WorstMinute::pause_share, {"pause_share"});
    field(&WorstMinute::paused_from, {"paused_from_ns", "From the start of the run's figures."});
    field(&WorstMinute::allocation_rate, {"allocated_bytes_per_second"});
    field(&WorstMinute::allocated_from, {"allocated_from_ns"});
  }
};

/// Waits of application threads for memory.
struct Stalls {
  std::optional<std::int64_t> count{};
  WorkerTime total{};
  std::optional<WallTime> max{};
  std::optional<Bound> bound{};  ///< Unset if it is exact.
  std::optional<WallTime> covered{};

  void add(const Stalls& part);
  static void fields(auto& field) {
    field(&Stalls::count, {"count", Sum::add});
    field(&Stalls::total, {"total_ns", Sum::add});
    field(&Stalls::max, {"max_ns", Sum::largest_known});
    field(&Stalls::covered, {"covered_ns", Sum::add, Presence::if_set, "Wall time in which any thread was stalled."});
    field(&Stalls::bound, {"bound", Sum::largest_known, Presence::if_set, "Absent if it is exact."});
  }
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

  void add(const Safepoints& part);
  static void fields(auto& field) {
    field(&Safepoints::count, {"count", Sum::add});
    field(&Safepoints::stopped, {"stopped_ns", Sum::add, "Includes reach_ns."});
    field(&Safepoints::reach, {"reach_ns", Sum::add});
    field(&Safepoints::max_stopped, {"max_stopped_ns", Sum::largest_known});
    field(&Safepoints::max_reach, {"max_reach_ns", Sum::largest_known});
    field(&Safepoints::bound, {"bound", Sum::largest_known, Presence::if_set, "Absent if it is exact."});
    field(&Safepoints::totals_bound,
          {"totals_bound", Presence::if_set, "Of count, stopped_ns and reach_ns, where it is not bound."});
  }
};

/// How a process that was recorded came to its end.
enum class Ending : std::uint8_t { ended, exited, killed, killed_for_memory };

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

  bool is_sure() const { return evidence < Evidence::possible; }

  /// The strongest sign stands for all runs.
  void add(const OutOfMemory& part) {
    if (part.evidence < evidence) *this = part;
  }
  static void fields(auto& field) {
    field(&OutOfMemory::area, {"area"});
    field(&OutOfMemory::evidence, {"evidence", "With possible, a run that only just had enough looks the same."});
    field(&OutOfMemory::at, {"at_ns"});
  }
};

/// What tells one JVM process from another, in a file that has no list of its pauses.
struct Fingerprint {
  /// The last collection that the counters saw.
  struct LastPause {
    WallTime uptime{};  ///< At its start.
    WallTime duration{};
    std::optional<std::int64_t> number{};  ///< From 1, where the counters count pauses exactly.

    static void fields(auto& field) {
      field(&LastPause::uptime, {"uptime_ns"});
      field(&LastPause::duration, {"duration_ns"});
      field(&LastPause::number, {"number"});
    }
  };

  std::optional<std::chrono::system_clock::time_point> jvm_start{};
  std::optional<WallTime> uptime_at_start{};  ///< When the run's figures begin.
  std::optional<LastPause> last_pause{};

  explicit operator bool() const { return jvm_start || uptime_at_start; }

  static void fields(auto& field) {
    field(&Fingerprint::jvm_start, {"jvm_start_time"});
    field(&Fingerprint::uptime_at_start, {"uptime_at_start_ns"});
    field(&Fingerprint::last_pause, {"last_pause"});
  }
};

inline std::optional<OutOfMemory> stronger(const std::optional<OutOfMemory>& a, const std::optional<OutOfMemory>& b) {
  return !a || (b && b->evidence < a->evidence) ? b : a;
}

/// The CPU limit of the process's cgroup.
struct Quota {
  double cpus = 0;
  std::optional<WorkerTime> throttled{};  ///< Summed over CPUs, and for all of the cgroup's processes.

  static void fields(auto& field) {
    field(&Quota::cpus, {"cpus"});
    field(&Quota::throttled, {"throttled_ns"});
  }
};

}  // namespace gcmeter::model
