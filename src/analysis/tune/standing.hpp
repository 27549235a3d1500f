#pragma once

#include <string_view>
#include <vector>

#include "model/tuning.hpp"

namespace gcmeter::analysis {

/// Whether the value is beyond the goal's limit.
inline bool breaks(double value, const model::Budget& goal) {
  return goal.metric->is_worse(value, goal.limit);
}

/// A candidate, and the runs that it has had.
struct Contender {
  model::Candidate candidate{};
  std::vector<model::Sample> samples{};
  bool is_out = false;  ///< A run failed, or fresh runs did not bear it out.
  bool has_failed = false;
  bool had_slow_run = false;  ///< One run was left out of `samples` as noise.

  /// Empty if any run lacks it.
  std::vector<double> values(std::string_view metric) const;
  /// The median, or infinity if it is unknown.
  double typical(std::string_view metric) const;
};

/// How a contender does. Less is better.
struct Standing {
  double excess = 0;  ///< Its worst figure as a multiple of the limit for that. Up to 1 it meets the goals.
  double cost = 0;

  bool is_feasible() const { return excess <= 1; }
  bool beats(const Standing& other) const {
    return is_feasible() && other.is_feasible() ? cost < other.cost : excess < other.excess;
  }
};

class Judge {
 public:
  /// `given` gets more runs as the search goes on. Both must outlive the judge.
  Judge(const model::TuneRequest& request, const Contender& given) : request_{request}, given_{given} {}

  /// The longest that a run may take: the goal for that, or else a tenth more than the command as given.
  double allowed_wall() const;
  /// How many times as slow as the command as given a run was: by its throughput if it has one, or else by its time.
  double slowdown(const model::Sample& sample) const;
  /// With a margin for how runs vary. `luck` is the share by which its times may have come out too high.
  Standing standing(const Contender& contender, double luck = 0) const;
  /// What is minimised, for one run.
  double cost(const model::Sample& sample, std::int64_t heap) const;
  /// By how much the times of two runs differ, as a share.
  double noise() const;
  bool breaks_a_goal(const model::Sample& sample) const;

  /// The figures of two sets of runs, and the goals that the first cannot be trusted to keep.
  model::Measured measured(const Contender& contender, const Contender& given, bool is_confirmed) const;
  /// Whether the first is shown to cost less, by enough to be worth a change.
  bool is_better(const Contender& contender, const Contender& given) const;

 private:
  const model::Metric& speed() const;
  bool has_goal_on_speed() const;
  std::vector<double> costs(const Contender& contender) const;

  const model::TuneRequest& request_;
  const Contender& given_;
};

}  // namespace gcmeter::analysis
