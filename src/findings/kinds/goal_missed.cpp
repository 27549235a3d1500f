#include <fmt/format.h>

#include <cmath>

#include "findings/stops.hpp"
#include "model/metric.hpp"

namespace gcmeter::findings {
namespace {

std::pair<std::string, model::Fact> fact_of(std::string name, model::Metric::Unit unit, double value) {
  using enum model::Metric::Unit;
  if (unit == share) return {name + "_share", value};
  if (unit == ns) name += "_ns";
  if (unit == bytes || unit == bytes_per_second) name += "_bytes";
  return {name, std::llround(std::min(value, 1e18))};
}

std::optional<Found> find_missed_goals(const Case& c) {
  Found found;
  for (const auto& [metric, most] : c.goals) {
    const auto value = metric->of(c.run);
    // The findings on single stops have those two goals.
    if (!value || *value <= most || metric->name == "pause_max" || metric->name == "stop_max") continue;
    const std::string name{metric->name};
    const auto measured = fact_of(name, metric->unit, *value);
    const auto goal = fact_of(name + "_goal", metric->unit, most);
    const char* unit = metric->unit == model::Metric::Unit::bytes_per_second ? "/s" : "";
    found.add(fmt::format("{0} is {{{1}}}{3}, and its goal is {{{2}}}{3}.", name, measured.first, goal.first, unit),
              {measured, goal});
  }
  if (found.evidence.empty()) return std::nullopt;
  add_largest_rows(c, found);
  return found;
}

}  // namespace

constinit const FindingKind goal_missed{
    .code = "goal_missed",
    .title = "A goal was missed",
    .found_when = "A figure is above the limit that `report --goal` gave it.",
    .cause = "Any other finding may be the reason.",
    .usual_cure = "See to those first, or give `gcmeter tune` the same goals.",
    .find = find_missed_goals,
    .remedy = "See to any other finding first. `gcmeter tune` searches for options that meet the same goals.",
    .role = FindingKind::Role::symptom,
};

}  // namespace gcmeter::findings
