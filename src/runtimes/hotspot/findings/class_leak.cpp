#include "findings/growth.hpp"
#include "runtimes/hotspot/sizing.hpp"

namespace gcmeter::runtimes::hotspot {
namespace {

constexpr double least_factor = 1.3;
/// An application that is starting loads this much.
constexpr std::int64_t ordinary_start = 32 * mebibyte;
constexpr std::int64_t least_leak = 8 * mebibyte;

std::optional<Found> find_class_leak(const Case& c) {
  const std::vector<model::HeapPoint>& points = c.trends.metaspace;
  if (points.empty() || c.trends.after_whole.empty()) return std::nullopt;
  // Only a collection of the whole heap unloads classes.
  const WallTime last = c.trends.after_whole.back().at;
  const auto then = std::ranges::lower_bound(points, last, {}, &model::HeapPoint::at);
  const model::HeapPoint& end = then == points.end() ? points.back() : *then;
  const auto growth = Growth::of(points, last, end.after);
  if (!growth || growth->rises() < Growth::fifths || !growth->is_at_least(least_factor) ||
      3 * last.ns() < points.back().at.ns())
    return std::nullopt;
  const bool has_small_loaders = end.capacity > 2 * end.after;
  const bool is_long = growth->span() >= past_any_start;
  // Readings fall anywhere between two unloadings, and those grow further apart as the threshold rises at a start.
  if (growth->bytes() <= (is_long ? 1 : 4) * c.trends.most_metaspace_freed) return std::nullopt;
  // A start loads its classes in bursts that die down, and a leak loads them as steadily as it works.
  const double pace = growth->pace(c.run.timeline);
  const bool may_be_a_start = !is_long && (c.is_job || pace < 0.6);
  if (may_be_a_start || pace < 1.0 / 3 ||
      growth->bytes() < (has_small_loaders || is_long ? least_leak : ordinary_start))
    return std::nullopt;
  Found found{
      "The least Metaspace in use after GC rose from {from_bytes} to {to_bytes} over {over_ns}, in every fifth of that "
      "time.",
      {{"from_bytes", growth->floors.front()}, {"to_bytes", growth->floors.back()}, {"over_ns", growth->span().ns()}}};
  found.add("That is {hourly_bytes} an hour, and it does not slow.", {{"hourly_bytes", growth->bytes_per_hour()}});
  if (has_small_loaders)
    found.add("It had {committed_bytes} committed, as many small class loaders do.",
              {{"committed_bytes", end.capacity.value_or(0)}});
  found.is_shown_by = stops_for([](Motive motive) { return motive == Motive::metaspace; });
  return found;
}

}  // namespace

constinit const FindingKind class_leak{
    .code = "class_leak",
    .title = "Metaspace keeps growing",
    .found_when =
        "The least Metaspace in use after collections rose in every fifth of the run, by 30% in all, although classes "
        "could be unloaded. It takes 32 MiB, or 8 MiB where small class loaders hold most of the room or the run lasts "
        "ten minutes. It must not slow for the same allocation, and in a known job it must last those ten minutes.",
    .cause = "Class loaders stay reachable, as after redeployments, or classes are generated without end.",
    .usual_cure = "Find what holds the loaders with a heap dump.",
    .find = find_class_leak,
    .remedy =
        "If the application is still starting, this will end by itself. Otherwise class loaders leak, and no option "
        "helps. Reuse generated classes, and look for what keeps old loaders alive. `jcmd PID VM.classloader_stats` "
        "lists them, and stops the application while it does.",
    .role = FindingKind::Role::risk,
    .replaces = {&metaspace_growth},
};

}  // namespace gcmeter::runtimes::hotspot
