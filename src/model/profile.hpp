#pragma once

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/allocation.hpp"
#include "model/detail.hpp"
#include "model/figures.hpp"
#include "model/focus.hpp"
#include "model/note.hpp"
#include "model/stop.hpp"
#include "model/timeline.hpp"
#include "model/trends.hpp"

/// The profile, as schema/profile.schema.json describes it. An empty optional is a figure that is unknown.
namespace gcmeter::model {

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
  std::optional<WallTime> window_start{};
  Settings settings{};
  std::optional<WorstMinute> worst_minute{};
  std::vector<AllocationSite> allocation_sites{};
  std::vector<AllocatedClass> allocation_classes{};
  std::vector<AllocationFrame> allocation_tree{};
  std::vector<LeakSuspect> leak_suspects{};
  std::vector<Trigger> explicit_callers{};
  std::vector<CycleKind> cycle_kinds{};
  std::optional<WorkerTime> stolen{};
  std::optional<Ending> ending{};

  // These are not saved.
  bool legacy_log = false;
  bool is_abridged = false;  ///< It has been diagnosed, and has since lost its detail.
  Activity activity{};
  Trends trends{};
  std::optional<Cycle> cycle{};
  std::optional<TracePlace> trace{};
  std::optional<int> rows{};  ///< Its number in a `RowSink`.

  /// Those that the top level of a profile has too.
  static void figures(auto& field) {
    field(&Run::subject,
          {"subject", Sum::by_field, Join::always, "At the top level, a property is null where the runs differ."});
    field(&Run::settings, {"settings", Sum::by_field, Join::always, Presence::if_set,
                           "What was in effect, whether an option or the JVM chose it."});
    field(&Run::sources, {"sources", Sum::each_once, Join::by_hand});
    field(&Run::start_time, {"start_time", Sum::smallest, Join::by_hand});
    field(&Run::window_start, {"window_start_ns", Join::by_hand, Presence::if_set,
                               "With --from: how long after the start of the run its figures start."});
    field(&Run::wall, {"wall_ns", Sum::add, Join::by_hand});
    field(&Run::cpus, {"cpus", Sum::same, Join::always, "CPUs that the process may run on."});
    field(&Run::peak_rss_bytes,
          {"peak_rss_bytes", Sum::largest, "Since the process started. At the top level, that of the largest run."});
    field(&Run::cpu, {"cpu", Sum::by_hand});
    field(&Run::pauses, {"pauses", Sum::by_hand, Join::by_hand, "Completed, outermost stop-the-world GC operations."});
    field(&Run::safepoints, {"safepoints", Sum::by_hand, "Stops of every kind, not only those for GC."});
    field(&Run::stalls,
          {"stalls", Sum::by_hand,
           "Waits of application threads for memory, summed over threads. Shenandoah's pacing has only a total."});
    field(&Run::utilisation,
          {"utilisation", Sum::by_hand,
           "Minimum mutator utilisation: the least share of any window of this length that the application had."});
    field(&Run::triggers, {"triggers", Sum::by_hand, "What started collections, most frequent first."});
    field(&Run::heap, {"heap", Sum::by_hand,
                       "Heap in use after each collection, and rates between the first collection and the last."});
    field(&Run::phases, {"phases", Sum::by_hand, "In tree order."});
    field(&Run::worst_stops, {"worst_stops", Sum::by_hand, Join::by_hand, "The 20 longest, longest first."});
    field(&Run::quota,
          {"quota", "The tightest CPU limit of the process's cgroup, and its throttling, summed over CPUs."});
    field(&Run::pause_histogram,
          {"pause_histogram", Sum::by_hand, "How many pauses took from from_ns to less than to_ns."});
    field(&Run::cycle_kinds, {"collections", Sum::by_hand, Presence::if_set, "By kind, for a host of the library."});
    field(&Run::stolen,
          {"stolen_ns", Sum::largest, Presence::if_set, "What a hypervisor took from the machine, summed over CPUs."});
    field(&Run::ending, {"ending", Sum::same, Join::always, Presence::if_set, "How the recorder saw the process end."});
    field(&Run::worst_minute, {"worst_minute", Presence::if_set, "Of one run that has a minute or more."});
    field(&Run::allocation_sites, {"allocation_sites", Sum::by_hand, Join::always, Presence::if_set,
                                   "Largest first. They add up to the weight of all of a recording's samples."});
    field(&Run::allocation_classes,
          {"allocation_classes", Sum::by_hand, Join::always, Presence::if_set, "The same, by class alone."});
    field(&Run::allocation_tree, {"allocation_tree", Join::always, Presence::if_set,
                                  "Of one run: the stacks that allocate, in tree order, without the smallest."});
    field(&Run::leak_suspects,
          {"leak_suspects", Join::always, Presence::if_set, "Of one run, with the likeliest first."});
    field(&Run::explicit_callers,
          {"system_gc_callers", Join::always, Presence::if_set, "Of one run: the methods that called System.gc()."});
    field(&Run::findings, {"findings", Sum::by_hand, Join::by_hand, "Weightiest first."});
    field(&Run::warnings, {"warnings", Sum::each_once, Join::by_hand});
    field(&Run::out_of_memory, {"out_of_memory", Sum::by_hand, Join::by_hand, Presence::if_set,
                                "The first sign that an allocation failed for good."});
  }
  static void fields(auto& field) {
    figures(field);
    field(&Run::timeline,
          {"timeline", Join::by_hand,
           "Only in runs. Each list is thinned, and is empty if it was not measured or had no events."});
    field(&Run::fingerprint, {"fingerprint", Sum::by_hand, Join::by_hand, Presence::if_set,
                              "Only in runs: what tells this life of a JVM from another."});
    field(&Run::may_repeat, {"may_repeat", Sum::by_hand, Join::by_hand, Presence::if_set,
                             "Only in runs: it may be another of them once more, and is left out of the sums."});
  }
};

/// The time that people are shown for a position in a run's figures.
inline WallTime time_in_run(const Run& run, WallTime position) {
  return run.window_start.value_or(WallTime{}) + position;
}

/// Gives a stop of this run the times that its source did not.
inline void place(Stop& stop, const Run& run) {
  if (!stop.start) return;
  if (!stop.at) stop.at = time_in_run(run, *stop.start);
  if (!stop.time && run.start_time) stop.time = *run.start_time + std::chrono::nanoseconds{stop.start->ns()};
}

inline bool has_single_pauses(const Run& run) {
  return run.pauses && run.pauses->count && run.pauses->max;
}

inline bool has_pauses_and_safepoints(const Run& run) {
  return run.pauses && run.safepoints;
}

inline bool has_stopped_time(const Run& run) {
  return run.safepoints && run.safepoints->stopped;
}

inline bool has_workers(const Run& run) {
  return std::ranges::any_of(run.phases, [](const Phase& phase) { return phase.spread.has_value(); });
}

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
using Parameters = Named<std::string>;

/// The call of `compare` that saved a profile.
struct SavedBy {
  std::chrono::system_clock::time_point start_time{};
  std::int64_t configuration = 0;  ///< From 1.

  static void fields(auto& field) {
    field(&SavedBy::start_time, {"start_time"});
    field(&SavedBy::configuration, {"configuration"});
  }
};

struct Profile {
  Run total{};
  std::vector<Run> runs{};
  std::optional<Command> command{};
  bool was_saved = false;  ///< Some of it was read from a profile.
  std::optional<Parameters> parameters{};
  std::optional<SavedBy> saved_by{};
  /// The focus with its date, where the recorder is known to have been watching then. It is not saved.
  std::optional<Focus> recorded_focus{};
};

}  // namespace gcmeter::model
