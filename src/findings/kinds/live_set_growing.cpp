#include <fmt/format.h>

#include <cmath>
#include <set>

#include "findings/collections.hpp"
#include "findings/growth.hpp"

namespace gcmeter::findings {
namespace {

constexpr std::size_t fewest_fifths_measured = 3;
constexpr double least_growth = 1.3;
constexpr std::int64_t least_growth_bytes = 16 * mebibyte;
constexpr WallTime first_minute{std::chrono::minutes{1}};
constexpr double filled_share = 0.85;
/// Growth that slows to less than this is levelling off, as a start or a cache does.
constexpr double least_pace = 1.0 / 3;

/// The garbage that the last floor may hold. A concurrent collection leaves what died while it ran, and the least of
/// fewer and fewer such readings rises by chance alone.
std::int64_t garbage_in(const Growth& growth, const model::Trends& trends) {
  constexpr double chance_of_more = 0.005;
  const WallTime last = trends.after_whole.back().at;
  std::vector<std::int64_t> left;
  left.reserve(trends.after_whole.size());
  double readings = 0;
  for (const model::HeapPoint& point : trends.after_whole) {
    left.push_back(point.after - Growth::floor_from(trends.after_any, point.at, point.after));
    if (2 * (last - point.at).ns() <= growth.fifth.ns()) ++readings;
  }
  std::ranges::sort(left);
  const double quantile = std::min(1 - std::pow(chance_of_more, 1 / readings), 0.9);
  const std::int64_t seen = left.at(static_cast<std::size_t>(quantile * static_cast<double>(left.size() - 1)));
  const bool is_known = left.size() >= 2 * Growth::fifths || trends.last_surely_live_end >= last;
  // G1 does not collect a region that is 85% live.
  return is_known ? seen : std::max(seen, growth.floors.back() / 6);
}

/// Any program grows as it starts, and a job until it ends. So early growth is a risk only as it nears a limit.
bool is_a_risk(const Case& c, const Growth& growth) {
  if (growth.span() >= past_any_start) return 20 * growth.floors.back() >= heap_size(c);
  if (c.is_job) return false;
  if (growth.span() >= first_minute) return 4 * growth.floors.back() >= heap_size(c);
  const bool is_limit_known = c.run.settings.max_heap || c.trends.fulls.first_capacity >= heap_capacity(c) / 10 * 9;
  return is_limit_known && 2 * growth.floors.back() >= heap_size(c);
}

/// An extrapolation is good for no more than this.
std::string roughly(double hours) {
  if (hours >= 48) return fmt::format("{:.0f} days", hours / 24);
  if (hours >= 2) return fmt::format("{:.0f} hours", hours);
  return hours >= 2.0 / 60 ? fmt::format("{:.0f} minutes", hours * 60)
                           : fmt::format("{:.0f} s", std::ceil(hours * 3600));
}

Found described(const Case& c, const Growth& growth, bool filled) {
  const bool is_leak = growth.span() >= past_any_start;
  Found found{
      std::string{"The least heap in use after GC rose from {from_bytes} to {to_bytes} over {over_ns}, "} +
          (filled ? "until the heap was full." : "in every fifth of that time."),
      {{"from_bytes", growth.floors.front()}, {"to_bytes", growth.floors.back()}, {"over_ns", growth.span().ns()}}};
  found.add("That is {hourly_bytes} an hour.",
            {{"hourly_bytes", growth.bytes_per_hour()}, {"reading", is_leak ? "leak" : "growing"}});
  if (const std::int64_t room = heap_size(c) - growth.floors.back(); !filled && room > 0) {
    const double hours =
        static_cast<double>(room) / static_cast<double>(std::max(growth.bytes_per_hour(), std::int64_t{1}));
    found.add("At that rate it fills {heap_bytes} in about {full_in}.",
              {{"heap_bytes", heap_size(c)},
               {"full_in", roughly(hours)},
               {"full_in_ns", std::llround(std::min(hours * 3600e9, 1e18))}});
  }
  if (is_leak) {
    found.title = "The live set keeps growing, as it does in a leak";
    found.add("It has gone on for longer than any start, and does not slow.");
    found.remedy = "Unless it is a cache that has yet to reach its bound, this is a leak, and no option cures one.";
  }
  return found;
}

std::optional<Found> find_live_set_growing(const Case& c) {
  const std::vector<model::HeapPoint>& all = c.trends.after_any;
  const std::vector<model::HeapPoint>& whole = c.trends.after_whole;
  if (whole.empty() || all.size() < 2 * Growth::fifths) return std::nullopt;
  const WallTime last = whole.back().at;
  const auto growth = Growth::of(all, last, whole.back().after);
  // Growth that ended long ago was the application's start.
  if (!growth || 2 * (last - all.front().at).ns() < (all.back().at - all.front().at).ns()) return std::nullopt;
  std::set<std::int64_t> fifths_measured;
  for (const model::HeapPoint& point : whole) fifths_measured.insert((last - point.at).ns() / growth->fifth.ns());
  const bool ends_settled = c.trends.last_settled_end >= last - WallTime::from_ns(growth->fifth.ns() / 2);
  if (!ends_settled && fifths_measured.size() < fewest_fifths_measured) return std::nullopt;

  // A leak stops growing when the heap is full.
  const std::size_t rises = growth->rises();
  const auto size = static_cast<double>(heap_size(c));
  const bool filled = ends_settled && size > 0 && rises >= 2 && rises < Growth::fifths &&
                      static_cast<double>(growth->floors.at(rises)) >= filled_share * size;
  const bool is_nearly_full = static_cast<double>(growth->floors.back()) >= filled_share * size;
  if ((rises < Growth::fifths && !filled) || (growth->pace(c.run.timeline) < least_pace && !is_nearly_full) ||
      !is_a_risk(c, *growth))
    return std::nullopt;
  Growth net = *growth;
  net.floors.back() -= garbage_in(*growth, c.trends);
  if (net.bytes() < least_growth_bytes || !net.is_at_least(least_growth)) return std::nullopt;
  return described(c, *growth, filled);
}

}  // namespace

constinit const FindingKind live_set_growing{
    .code = "live_set_growing",
    .title = "The live set keeps growing",
    .found_when =
        "The least heap in use after GC rose by 30% and 16 MiB, beyond the garbage that collections leave. It rose in "
        "every fifth of the run, or until the heap was 85% full. This needs collections or markings of the whole heap, "
        "since young ones leave garbage behind. Growth that slows to a third for the same allocation is left out. It "
        "must reach half of the heap in the first minute, and a quarter in the first ten. Until then it is only called "
        "growing, and is left out for a known job. After that it must reach a twentieth, and is called a leak.",
    .cause = "The program leaks, or is still loading its data.",
    .usual_cure = "Find the holder with a heap dump. A larger heap only buys time against a leak.",
    .find = find_live_set_growing,
    .remedy =
        "This run is too short to tell loading from a leak. If the program is still loading data, it needs a heap that "
        "holds all of that. If it should be steady by now, it leaks, and a larger heap only buys time.",
    .role = FindingKind::Role::risk,
    .replaces = {&heap_holder},
    .culprit = FindingKind::Culprit::leak,
};

}  // namespace gcmeter::findings
