#include "runtimes/hotspot/cycle_options.hpp"

namespace gcmeter::runtimes::hotspot {
namespace {

constexpr std::int64_t fewest_futile = 5;
/// A cycle keeps at least one CPU busy while it marks.
constexpr double least_futile_share = 0.2;

std::optional<Found> find_futile_cycles(const Case& c) {
  const model::Trends::FutileCycles& futile = c.trends.futile;
  if (futile.count < fewest_futile || 2 * futile.count < c.trends.markings || !c.run.wall ||
      c.share_of_run(futile.time) < least_futile_share || !jvm_of(c.run).traits().has_concurrent_cycles)
    return std::nullopt;
  const double live = std::clamp(futile.in_use / static_cast<double>(futile.count), 0.0, 1.0);
  Found found{
      "{count} cycles ran for {cycles_share} of the time, and freed next to nothing. The old generation stayed "
      "{live_share} full, which is above the threshold that starts them.",
      {{"count", futile.count}, {"cycles_share", c.share_of_run(futile.time)}, {"live_share", live}},
      c.account.by_reason[model::Reason::marking]};
  // Above that, a cycle would have too little room left to finish in.
  constexpr double highest_threshold = 0.8;
  if (const double threshold = std::max(live + 0.1, 0.45); threshold <= highest_threshold) {
    set_threshold(c, threshold, found);
  } else {
    found.remedy = "No threshold fits above the live set. Make the heap larger.";
    advise_room_for_live_set(c, found);
  }
  return found;
}

}  // namespace

constinit const FindingKind futile_cycles{
    .code = "futile_cycles",
    .title = "Concurrent cycles run back to back, and free nothing",
    .found_when =
        "Five cycles of G1 or CMS, and half of all, left the old generation within 2% of where it was. They ran for a "
        "fifth of the time.",
    .cause = "The threshold that starts a cycle lies below the live set.",
    .usual_cure = "Raise that threshold.",
    .find = find_futile_cycles,
    .remedy =
        "Start cycles at {new_threshold_share}, above the live set. That gives their CPU time back to the application.",
    .comes_with_each_pause = true,
};

}  // namespace gcmeter::runtimes::hotspot
