#pragma once

#include <cstdint>
#include <optional>

#include "model/profile.hpp"
#include "runtimes/runtime.hpp"

namespace gcmeter::analysis {

/// The workers' time in one stop.
struct Teamwork {
  std::int64_t workers = 0;
  WorkerTime all{};
  std::optional<WorkerTime> termination{};

  WorkerTime busy() const { return all - termination.value_or(WorkerTime{}); }
};

/// The figures of a stop that the rules ask about. Times are in seconds.
struct StopFacts {
  StopFacts(const model::Stop& of_stop, const model::Run& of_run);

  const model::Stop& stop;
  const model::Run& run;
  const runtimes::Runtime& runtime;
  double stopped = 0;
  double reach = 0;
  double paused = 0;
  double rest = 0;  ///< Neither reaching the safepoint nor in a pause.
  const model::Stop::Pause* longest_pause = nullptr;

  std::optional<model::PauseCpu> pause_cpu;  ///< If the log has it for every pause that matters.
  /// The most CPU time that the pauses can have had, since each of the log's figures is rounded.
  std::optional<double> most_cpu;
  std::optional<Teamwork> teamwork;
  /// How many CPUs the pauses' workers could have kept busy.
  std::optional<double> parallelism;

  /// The share of their runnable time that the pause's threads waited for a CPU, around the stop.
  std::optional<double> wait_share;
  /// How much longer that made the stop.
  double lost_to_waiting = 0;
  std::optional<double> throttled;
};

}  // namespace gcmeter::analysis
