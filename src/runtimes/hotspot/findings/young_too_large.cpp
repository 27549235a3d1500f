#include "runtimes/hotspot/sizing.hpp"

namespace gcmeter::runtimes::hotspot {
namespace {

/// Whether eden kept one size, well above the least that G1 would choose.
bool looks_fixed(const Case& c) {
  const model::Trends::YoungFlow& flow = c.trends.young;
  const double mean = flow.mean(flow.allocated);
  return flow.mean(flow.allocated_squares) <= 1.002 * mean * mean && flow.allocated >= 0.15 * flow.capacity;
}

std::optional<Found> find_young_too_large(const Case& c) {
  constexpr std::int64_t fewest_collections = 3;
  const std::int64_t count = c.trends.young.collections + 1;
  const bool is_fixed = c.run.subject.options ? given_number(c.run, "NewSize") >= usual_eden(c) / 2 : looks_fixed(c);
  if (c.run.subject.collector != model::Collector::g1 || count <= fewest_collections || !is_fixed) return std::nullopt;
  const auto own_goal = g1_pause_goal(c.run);
  const WallTime goal = std::min(own_goal.value_or(c.stop_goal()), c.stop_goal());
  const WallTime young = c.account.by_reason[model::Reason::young];
  const WallTime mean = WallTime::from_ns((young - c.account.waiting[model::Reason::young].total).ns() / count);
  // Of the work in a pause, only copying shrinks with eden. G1 misses a goal by a little in any case.
  WallTime fixed_work;
  for (const Part part : {Part::roots, Part::references, Part::strings}) fixed_work += c.account.by_part[part].total;
  if (mean.ns() < goal.ns() / 2 * 3 || fixed_work.ns() > young.ns() / 2 || 10 * usual_eden(c) < heap_capacity(c))
    return std::nullopt;

  Found found{
      "Young pauses took {mean_ns} on average, against a goal of {goal_ns}. G1 meets its goal by shrinking eden, and "
      "eden stayed at {eden_bytes}.",
      {{"mean_ns", mean.ns()}, {"goal_ns", goal.ns()}, {"eden_bytes", usual_eden(c)}},
      WallTime::from_ns((mean - goal).ns() * count)};
  found.beyond_cure = young - found.cost;
  found.is_shown_by = [](const model::Stop& stop) {
    return stops_for(model::is_for_room)(stop) && !ran_out_of_room(stop);
  };
  found.options = free_young(c);
  if (goal < own_goal.value_or(g1_default_goal)) found.options.push_back(pause_goal_option(goal));
  return found;
}

}  // namespace

constinit const FindingKind young_too_large{
    .code = "young_too_large",
    .title = "A fixed young generation defeats G1's pause goal",
    .found_when =
        "An option holds G1's eden at a tenth of the heap or more, and young pauses take one and a half times the goal "
        "on average. `MaxGCPauseMillis` counts as a goal.",
    .cause = "G1 meets its goal by resizing eden, which an option forbids.",
    .usual_cure = "Remove `-Xmn` or `-XX:NewSize`.",
    .find = find_young_too_large,
    .remedy =
        "Remove -Xmn or -XX:NewSize, or give the young generation a range. Pauses then come more often. A lower pause "
        "goal alone would change nothing.",
};

}  // namespace gcmeter::runtimes::hotspot
