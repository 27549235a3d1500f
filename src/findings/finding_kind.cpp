#include "findings/finding_kind.hpp"

#include <algorithm>
#include <cmath>

#include "model/metric.hpp"

namespace gcmeter::findings {
namespace {

using namespace std::chrono_literals;

/// Any program loses this much to chance as it starts, however short its run is.
constexpr WallTime least_cost{50ms};

std::optional<double> goal_among(std::span<const model::Budget> goals, std::string_view metric) {
  std::optional<double> tightest;
  for (const model::Budget& goal : goals) {
    if (goal.metric->name == metric) tightest = std::min(goal.limit, tightest.value_or(goal.limit));
  }
  return tightest;
}

std::optional<WallTime> own_stop_goal(std::span<const model::Budget> goals) {
  constexpr double none = 1e18;
  const double ns =
      std::min(goal_among(goals, "pause_max").value_or(none), goal_among(goals, "stop_max").value_or(none));
  return ns < none ? std::optional{WallTime::from_ns(std::llround(ns))} : std::nullopt;
}

}  // namespace

WallTime long_stop_limit(std::span<const model::Budget> goals) {
  return own_stop_goal(goals).value_or(WallTime{500ms});
}

bool Case::has(const FindingKind& kind) const {
  return std::ranges::count(found, &kind, &Found::kind) > 0 ||
         std::ranges::count(run.diagnosis.findings, kind.code, &model::Finding::code) > 0;
}

std::optional<double> Case::goal_for(std::string_view metric) const {
  return goal_among(goals, metric);
}

WallTime Case::stop_goal() const {
  // The first is G1's own default. People choose a concurrent collector because they need far less.
  return own_stop_goal(goals).value_or(WallTime{model::traits_of(run.subject.collector).is_concurrent ? 50ms : 200ms});
}

double Case::share_of_run(WallTime time) const {
  return core::ratio(time, run.wall.value_or(WallTime{})).value_or(1);
}

double Case::share_when_settled(WallTime time) const {
  return core::ratio(time, std::max(run.wall.value_or(WallTime{}), model::settled_run)).value_or(0);
}

bool Case::is_costly(WallTime total) const {
  return total >= least_cost && share_of_run(total) >= notable_fault_share;
}

Kinds general_kinds() {
  static constexpr std::array kinds{
#define GCMETER_FINDING(code) &(code),
#include "general_findings.inc"
#undef GCMETER_FINDING
  };
  return kinds;
}

}  // namespace gcmeter::findings
