#pragma once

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
  /// Of a quantile: the values at the ranks that chance could as well have put there. Between two kinds of pause, such
  /// as young ones and remarks, those lie far apart.
  std::optional<model::Interval> by_rank{};
};

/// A figure that can be compared between runs of different lengths.
struct SteadyMetric {
  enum class Kind : std::uint8_t {
    cost,     ///< A mean or a quantile, whose blocks give it an interval.
    load,     ///< The same, but more of it is not worse.
    level,    ///< A run has one value, and no blocks.
    longest,  ///< A single event. That of a side is the longest of its runs, and has no interval.
  };
  std::string_view name;
  std::string_view title;
  model::Metric::Unit unit;
  double least_change;  ///< As a share, for one run a side. Runs of the same thing seldom differ by more.
  double floor;         ///< A smaller difference is of no account.
  /// The run's timeline counts from `from` on. Its other figures are already those past the warm-up, if they can be.
  std::optional<Steady> (*of)(const model::Run& run, WallTime from);
  Kind kind = Kind::cost;
  bool is_of_a_job = false;  ///< It can be compared only where each run did the same work.
};

std::span<const SteadyMetric> steady_metrics();

}  // namespace gcmeter::analysis
