#include "runtimes/hotspot/cycle_options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace gcmeter::runtimes::hotspot {

double mean_level(const Case& c, Shortage reason, double model::Trends::Shortages::* level) {
  const model::Trends::Shortages& these = c.trends.shortages[reason];
  return std::clamp(these.*level / static_cast<double>(std::max<std::int64_t>(these.times, 1)), 0.0, 1.0);
}

std::optional<Found> shortages_for(const Case& c, Shortage reason) {
  // With more alive, each cycle frees less than it has to mark, and the heap is simply too small.
  constexpr double most_live = 0.5;
  const model::Trends::Shortages& these = c.trends.shortages[reason];
  const auto is_costlier = [&these](const auto& other) { return other.pauses.paused > these.pauses.paused; };
  // Without a full collection, only the peak shows that the data had not grown since the last cycle.
  const bool may_have_grown = c.trends.fulls.measured == 0 &&
                              static_cast<double>(live_at_most(c)) > most_live * static_cast<double>(heap_size(c));
  if (!jvm_of(c.run).traits().has_concurrent_cycles || !c.matters(these.pauses) || c.run.out_of_memory ||
      std::ranges::any_of(c.trends.shortages.values, is_costlier) || may_have_grown ||
      mean_level(c, reason, &model::Trends::Shortages::live) > most_live)
    return std::nullopt;
  Found found{.cost = these.pauses.paused, .is_shown_by = ran_out_of_room};
  found.add(these.times == 1
                ? "The collector ran out of room once, which paused the application for {paused_ns}."
                : "The collector ran out of room {count} times, which paused the application for {paused_ns}.",
            {{"count", these.times},
             {"paused_ns", these.pauses.paused.ns()},
             {"live_share", mean_level(c, reason, &model::Trends::Shortages::live)},
             {"space", jvm_of(c.run).traits().has_fixed_generations ? "the old generation" : "the heap"}});
  for (const auto& other : c.trends.shortages.values) found.beyond_cure += other.pauses.paused;
  found.beyond_cure = found.beyond_cure - found.cost;
  // Garbage in the old generation leaves eden less room, which makes the other pauses frequent.
  if (reason != Shortage::burst && !is_eden_held_down(c)) found.beyond_cure += partial_pauses(c).paused;
  return found;
}

void set_threshold(const Case& c, double level, Found& found) {
  const std::int64_t percent = 5 * std::llround(std::clamp(level, 0.1, 0.9) * 20);
  found.facts.emplace_back("new_threshold_share", static_cast<double>(percent) / 100);
  if (c.run.subject.collector == model::Collector::cms) {
    found.options = {fmt::format("-XX:CMSInitiatingOccupancyFraction={}", percent),
                     "-XX:+UseCMSInitiatingOccupancyOnly"};
    return;
  }
  found.options = {fmt::format("-XX:InitiatingHeapOccupancyPercent={}", percent)};
  if (!jvm_of(c.run).is_legacy()) found.options.emplace_back("-XX:-G1UseAdaptiveIHOP");
}

}  // namespace gcmeter::runtimes::hotspot
