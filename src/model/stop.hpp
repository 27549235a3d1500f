#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/time.hpp"
#include "model/costs.hpp"

/// Single stops in detail.
namespace gcmeter::model {

enum class Cause : std::uint8_t {
  time_to_safepoint,
  cpu_throttled,
  cpu_starved,
  kernel_time,
  worker_imbalance,
  gc_work,
  other_operation,
  unknown,
  log_io,
};

/// Why a collection ran, whatever its collector calls that.
enum class Motive : std::uint8_t {
  heap,
  humongous,
  program,  ///< It called System.gc().
  tool,
  metaspace,
  metaspace_last_resort,
  code_cache,
  gc_locker,
  timer,
};

/// Whether a larger heap would have put the collection off.
constexpr bool is_for_room(Motive motive) {
  return motive == Motive::heap || motive == Motive::humongous;
}

/// The failure of a pause that could not move objects because native code held them.
inline constexpr std::string_view pinned_failure = "pinned objects";

struct WorkerShare {
  std::int64_t worker = 0;
  WallTime duration{};

  static void fields(auto& field) {
    field(&WorkerShare::worker, {"worker"});
    field(&WorkerShare::duration, {"duration_ns"});
  }
};

/// What the workers did in one part of a phase.
struct StepWorkers {
  std::int64_t count = 0;
  WorkerTime sum{};
  WallTime min{};
  WallTime max{};
  bool nested = false;              ///< Its time is also in another row of workers.
  std::vector<WorkerShare> each{};  ///< Empty if the source has only the summary.

  WallTime mean() const { return WallTime::from_ns(count > 0 ? sum.ns() / count : 0); }

  static void fields(auto& field) {
    field(&StepWorkers::count, {"count"});
    field(&StepWorkers::sum, {"sum_ns"});
    field(&StepWorkers::min, {"min_ns"});
    field(&StepWorkers::max, {"max_ns"});
    field(&StepWorkers::nested, {"nested", "Its time is also in another row of workers."});
    field(&StepWorkers::each, {"each", "Empty if the source has only the summary."});
  }
};

/// A row of one pause's or cycle's tree. It has a duration or workers.
struct Step {
  std::string name{};
  std::int64_t depth = 0;
  std::optional<WallTime> duration{};
  std::optional<StepWorkers> workers{};
  std::optional<double> usual_share{};  ///< Its share of the run's other pauses of the same name.

  WallTime time() const { return workers ? workers->mean() : duration.value_or(WallTime{}); }
  bool is_termination() const { return workers && name.find("Terminat") != std::string::npos; }

  static void fields(auto& field) {
    field(&Step::name, {"name"});
    field(&Step::depth, {"depth"});
    field(&Step::duration, {"duration_ns"});
    field(&Step::workers, {"workers"});
    field(&Step::usual_share, {"usual_share", "Its share of the run's other pauses of the same name."});
  }
};

/// The CPU time of the whole process during a pause, which HotSpot gives in steps of 10 ms.
struct PauseCpu {
  CpuTime user{};
  CpuTime system{};
  std::optional<std::int64_t> workers{};

  static void fields(auto& field) {
    field(&PauseCpu::user, {"user_ns"});
    field(&PauseCpu::system, {"system_ns"});
    field(&PauseCpu::workers, {"workers"});
  }
};

/// What the kernel counted between the two samples that enclose a stop, for the threads that work in pauses.
struct Scheduling {
  WallTime window{};
  bool shared = false;  ///< Another of the worst stops is in the window too.
  std::int64_t workers = 0;
  CpuTime cpu{};
  std::optional<WorkerTime> run_queue{};
  std::optional<WorkerTime> throttled{};  ///< Of the cgroup, summed over CPUs.
  std::optional<WorkerTime> stolen{};

  static void fields(auto& field) {
    field(&Scheduling::window, {"window_ns"});
    field(&Scheduling::shared, {"shared", "Another of the worst stops is in the window."});
    field(&Scheduling::workers, {"workers"});
    field(&Scheduling::cpu, {"cpu_ns"});
    field(&Scheduling::run_queue, {"run_queue_ns"});
    field(&Scheduling::throttled, {"throttled_ns", "Of the cgroup, summed over CPUs."});
    field(&Scheduling::stolen, {"stolen_ns", Presence::if_set, "By a hypervisor from all CPUs, in up to 5 s."});
  }
};

/// The thread that the others waited for.
struct LateThread {
  std::string name{};
  std::optional<std::string> method{};

  static void fields(auto& field) {
    field(&LateThread::name, {"name"});
    field(&LateThread::method, {"method", "The compiled method in which it stopped, with all that is inlined in it."});
  }
};

/// All that is needed to split the time of a stop, in a form that does not depend on its runtime.
struct StopTimes {
  WallTime stopped{};
  WallTime counted{};  ///< The part of it that lies in the window of the figures.
  WallTime reach{};
  WallTime paused{};
  WallTime logging{};
  Each<Reason> by_reason{};  ///< They add up to `counted`.
  Each<Work> by_phase{};     ///< They add up to `paused`, as if its threads had run all the time.
  WorkerTime busy{};         ///< The time for which workers were timed at work.
  std::int64_t workers = 0;  ///< Zero if unknown.
  std::optional<PauseCpu> cpu{};
};

/// One safepoint, or one pause where safepoints are not known.
struct Stop {
  struct Pause {
    std::optional<std::int64_t> gc_id{};
    WallTime duration{};
    std::optional<std::string> name{};
    std::optional<std::string> trigger{};
    std::optional<std::string> failure{};  ///< Such as an evacuation failure.
    std::optional<PauseCpu> cpu{};
    std::vector<Step> phases{};  ///< Those that took at least 1% of it.
    std::optional<WallTime> logging{};
    // These two are not saved.
    Motive motive = Motive::heap;
    bool is_full = false;

    static void fields(auto& field) {
      field(&Pause::gc_id, {"gc_id"});
      field(&Pause::duration, {"duration_ns"});
      field(&Pause::name, {"name"});
      field(&Pause::trigger, {"trigger"});
      field(&Pause::failure, {"failure", "Such as an evacuation failure."});
      field(&Pause::cpu, {"cpu", "Of the whole process, as the log gives it, in steps of 10 ms."});
      field(&Pause::logging, {"logging_ns", Presence::if_set, "Between lines of its log that no work lies between."});
      field(&Pause::phases,
            {"phases", "In tree order: those that took 1% of the pause or more. Each has a duration or workers."});
    }
  };

  std::optional<std::string> operation{};
  std::optional<WallTime> start{};  ///< From the start of the profile or run that holds it.
  WallTime stopped{};
  std::optional<WallTime> reach{};
  std::vector<Pause> pauses{};
  std::optional<Scheduling> scheduling{};
  std::optional<Cause> cause{};  ///< Unset until the run has been diagnosed.
  std::optional<std::string> trigger{};
  std::vector<std::string> evidence{};
  std::optional<std::string> remedy{};
  std::optional<std::int64_t> run{};  ///< Its index in `runs`, at the top level of a profile of several.
  std::optional<WallTime> at{};       ///< Its start in its own run, whatever the window. People see this one.
  std::optional<std::chrono::system_clock::time_point> time{};
  std::optional<Cause> second_cause{};
  std::vector<std::string> findings{};
  std::optional<LateThread> late_thread{};
  std::optional<WallTime> leeway{};
  std::vector<CostRow> by_work{};
  std::optional<StopTimes> times{};  ///< Only until the stop has been charged and explained.

  WallTime paused() const {
    WallTime sum;
    for (const Pause& pause : pauses) sum += pause.duration;
    return sum;
  }
  bool has_failure() const {
    return std::ranges::any_of(pauses, [](const Pause& pause) { return pause.failure.has_value(); });
  }

  static void fields(auto& field) {
    field(&Stop::operation, {"operation"});
    field(&Stop::start, {"start_ns", "From the start of the figures that hold it, and not before."});
    field(&Stop::at, {"at_ns", Presence::if_set, "Its start in its own run, as --from and --at count."});
    field(&Stop::time, {"time", Presence::if_set, "Its start by the log's or the recording's clock."});
    field(&Stop::leeway, {"leeway_ns", Presence::if_set, "By how much its start may be off, where that is a guess."});
    field(&Stop::stopped, {"stopped_ns"});
    field(&Stop::reach, {"reach_ns"});
    field(&Stop::late_thread, {"late_thread", Presence::if_set, "The last to reach the safepoint."});
    field(&Stop::cause, {"cause"});
    field(&Stop::second_cause, {"second_cause", Presence::if_set, "Where two causes share the stop."});
    field(&Stop::by_work, {"by_work", Presence::if_set, "Where its time went, as in costs."});
    field(&Stop::findings, {"findings", Presence::if_set, "The codes of the findings that it is evidence for."});
    field(&Stop::trigger, {"trigger", "What started its pauses, and what failed in them."});
    field(&Stop::evidence, {"evidence", "Sentences for people. Their wording may change."});
    field(&Stop::remedy, {"remedy"});
    field(&Stop::run, {"run", "Its index in runs, at the top level of a profile of several."});
    field(&Stop::scheduling,
          {"scheduling",
           "What the kernel counted for the threads that work in pauses, between the samples around the stop."});
    field(&Stop::pauses, {"pauses"});
  }
};
inline constexpr std::size_t worst_stops_kept = 20;

/// All of one collection.
struct Cycle {
  struct Phase {
    std::string name{};
    std::optional<WallTime> start{};
    WallTime duration{};
    std::vector<Step> parts{};
  };

  std::vector<Stop> stops{};
  std::vector<Phase> concurrent{};
};

}  // namespace gcmeter::model
