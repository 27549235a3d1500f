#pragma once

#include <optional>
#include <span>

#include "model/evidence.hpp"
#include "model/group_rule.hpp"
#include "model/observation.hpp"

namespace gcmeter::analysis {

/// Keeps the samples of a live process, in bounded memory.
class SampleHistory {
 public:
  /// The rules must outlive it.
  explicit SampleHistory(std::span<const model::GroupRule> rules) : rules_{rules} {}

  /// Everything counts from the start of the window. The clocks were read between `from` and `to`.
  void add(WallTime from, WallTime to, CpuTime process, std::span<const model::KindUsage> kinds,
           std::optional<WorkerTime> throttled);
  const model::History& history() const { return history_; }

 private:
  void add_cpu(model::CpuPoint point);
  void add_activity(const model::ActivitySample& sample);

  std::span<const model::GroupRule> rules_;
  model::History history_{.groups = {"application"}};
  WallTime spacing_;
};

/// The sums for the threads that run stops.
model::ActivitySample activity_in(std::span<const model::KindUsage> kinds, std::span<const model::GroupRule> rules);

/// What those threads got between two samples, which lie around a stop with so much time in pauses.
model::Scheduling scheduling_between(const model::ActivitySample& before, const model::ActivitySample& after,
                                     WallTime paused, std::optional<model::Collector> collector);

/// Gives a run that has its CPU groups their course over time.
void add_history(const model::Observation& observation, model::MeasuredRun& run);

/// Gives each of the worst stops what the samples around it counted.
void join_activity(model::MeasuredRun& run);

}  // namespace gcmeter::analysis
