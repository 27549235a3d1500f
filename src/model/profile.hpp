#pragma once

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/allocation.hpp"
#include "model/costs.hpp"
#include "model/detail.hpp"
#include "model/diagnosis.hpp"
#include "model/figures.hpp"
#include "model/focus.hpp"
#include "model/note.hpp"
#include "model/requests.hpp"
#include "model/stop.hpp"
#include "model/timeline.hpp"

/// The profile, as schema/profile.schema.json describes it. An empty optional is a figure that is unknown.
namespace gcmeter::model {

/// Where a trace has the events of a run.
struct TracePlace {
  int process = 0;
  WallTime start{};
};

/// How the pauses are spread over their lengths, and over time.
struct PauseSpread {
  std::vector<Utilisation> utilisation{};
  std::vector<PauseBin> histogram{};
  std::optional<WorstMinute> worst_minute{};

  static constexpr bool is_flattened = true;
  static void fields(auto& field) {
    field(&PauseSpread::utilisation,
          {"utilisation", Sum::by_key,
           "Minimum mutator utilisation: the least share of any window of this length that the application had."});
    field(&PauseSpread::histogram,
          {"pause_histogram", Sum::by_key, "How many pauses took from from_ns to less than to_ns."});
    field(&PauseSpread::worst_minute, {"worst_minute", Presence::if_set, "Of one run that has a minute or more."});
  }
};

/// The figures of one process, or of several added up.
struct Run {
  Subject subject{};
  std::vector<Source> sources{};
  std::optional<std::chrono::system_clock::time_point> start_time{};
  std::optional<WallTime> wall{};
  std::optional<int> cpus{};
  std::optional<std::int64_t> peak_rss_bytes{};
  std::optional<Paging> paging{};
  std::optional<Cpu> cpu{};
  std::optional<Pauses> pauses{};
  std::optional<Safepoints> safepoints{};
  std::optional<Stalls> stalls{};
  std::optional<Costs> costs{};
  PauseSpread spread{};
  std::vector<Trigger> triggers{};  ///< Most frequent first.
  std::optional<Heap> heap{};
  std::vector<Phase> phases{};      ///< In tree order.
  std::vector<Stop> worst_stops{};  ///< Longest first.
  std::vector<Warning> warnings{};
  std::optional<Quota> quota{};
  std::optional<Timeline> timeline{};  ///< Only in `runs`.
  Diagnosis diagnosis{};
  std::optional<OutOfMemory> out_of_memory{};
  Fingerprint fingerprint{};  ///< Only in `runs`.
  bool may_repeat = false;    ///< It may be another of the profile's runs once more, and is left out of the sums.
  std::optional<WallTime> window_start{};
  Settings settings{};
  CodeSamples samples{};
  std::vector<CycleKind> cycle_kinds{};
  std::optional<WorkerTime> stolen{};
  std::optional<Ending> ending{};
  std::optional<Memory> memory{};
  std::optional<HeapContents> contents{};
  std::optional<Requests> requests{};
  Named<double> load{};

  // What a query asked for. These are not saved.
  std::optional<Cycle> cycle{};
  std::optional<TracePlace> trace{};
  std::optional<int> rows{};  ///< Its number in a `RowSink`.
  std::shared_ptr<const StopTrack> track{};

  /// Adds another run's figures to these. The worst stops and the diagnosis have to be gathered afterwards.
  void add(const Run& part);

  /// The fields that the top level of a profile has too.
  static void figures(auto& field) {
    field(&Run::diagnosis, {"", Sum::by_hand, Join::by_hand});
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
    field(&Run::paging, {"paging", Sum::by_field_known, Presence::if_set, "Since the process started."});
    field(&Run::memory, {"memory", Sum::by_field_known, Join::always, Presence::if_set,
                         "Where its memory was, near its peak. At the top level, that of the largest run."});
    field(&Run::cpu, {"cpu", Sum::by_field});
    field(&Run::pauses, {"pauses", Sum::at_least, Join::by_hand, "Completed, outermost stop-the-world GC operations."});
    field(&Run::safepoints, {"safepoints", Sum::by_field, "Stops of every kind, not only those for GC."});
    field(&Run::stalls,
          {"stalls", Sum::by_field,
           "Waits of application threads for memory, summed over threads. Shenandoah's pacing has only a total."});
    field(&Run::costs, {"costs", Sum::by_field_known, Join::by_hand, Presence::if_set,
                        "The account of all stopped time. Absent where no stop or pause was timed."});
    field(&Run::spread, {"", Sum::by_field});
    field(&Run::triggers, {"triggers", Sum::by_key, "What started collections, most frequent first."});
    field(&Run::heap, {"heap", Sum::by_field_known,
                       "Heap in use after each collection, and rates between the first collection and the last."});
    field(&Run::contents, {"heap_contents", Sum::by_field_known, Join::always, Presence::if_set,
                           "From dumps and class histograms. At the top level, those of the largest run."});
    field(&Run::requests,
          {"requests", Presence::if_set, "With --requests. Where there are several runs, only the top level has it."});
    field(&Run::load, {"load", Presence::if_set,
                       "With --load, at the top level: what the load printed, by metric. Times are in nanoseconds, and "
                       "all other figures are of the time under load."});
    field(&Run::phases, {"phases", Sum::by_hand, "In tree order."});
    field(&Run::worst_stops, {"worst_stops", Sum::by_hand, Join::by_hand, "The 20 longest, longest first."});
    field(&Run::quota,
          {"quota", "The tightest CPU limit of the process's cgroup, and its throttling, summed over CPUs."});
    field(&Run::cycle_kinds, {"collections", Sum::by_key, Presence::if_set, "By kind, for a host of the library."});
    field(&Run::stolen,
          {"stolen_ns", Sum::largest, Presence::if_set, "What a hypervisor took from the machine, summed over CPUs."});
    field(&Run::ending, {"ending", Sum::same, Join::always, Presence::if_set, "How the recorder saw the process end."});
    field(&Run::samples, {"", Sum::by_field, Join::always});
    field(&Run::warnings, {"warnings", Sum::each_once, Join::by_hand});
    field(&Run::out_of_memory, {"out_of_memory", Sum::by_field_known, Join::by_hand, Presence::if_set,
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

/// A shorter run is mostly start-up, and its shares say little.
inline constexpr WallTime settled_run{std::chrono::seconds{30}};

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

/// How long the collector was at work beside the application.
inline WallTime time_in_cycles(const Run& run) {
  WallTime time;
  for (const Phase& phase : run.phases) {
    // A collection of generational ZGC is also there as the sum of its generations.
    if (phase.path.size() == 1 && phase.kind == Kind::concurrent && !phase.path.front().ends_with(" Collection"))
      time += phase.total.value_or(WallTime{});
  }
  return time;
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
  std::int64_t configuration = 0;  ///< From 1. Zero, with a start in 1970, where the profile did not say.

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
