#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "model/metric.hpp"

namespace gcmeter::analysis {

/// One figure of a run past its warm-up, and the same figure in each of some blocks of time.
struct Steady {
  double value = 0;
  std::vector<double> blocks{};
};

/// A rate or a quantile, which does not grow with the length of a run.
struct SteadyMetric {
  std::string_view name;
  std::string_view title;
  model::Metric::Unit unit;
  double least_change;  ///< As a share, for one run a side. Runs of the same thing seldom differ by more.
  double floor;         ///< A smaller difference is of no account.
  /// The run's timeline counts from `from` on. Its other figures are already those past the warm-up, if they can be.
  std::optional<Steady> (*of)(const model::Run& run, WallTime from);
};

std::span<const SteadyMetric> steady_metrics();

}  // namespace gcmeter::analysis
