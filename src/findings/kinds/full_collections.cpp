#include <cmath>

#include "findings/collections.hpp"

namespace gcmeter::findings {
namespace {

constexpr std::int64_t fewest_in_a_streak = 3;

std::optional<Found> find_full_collections(const Case& c) {
  const model::Trends::Streak& streak = c.trends.longest_streak;
  const Count fulls = fulls_for_room(c);
  const std::optional<bool> crowded = c.trends.fulls.measured > 0 ? is_crowded(c) : std::nullopt;
  const bool in_a_row = streak.count >= fewest_in_a_streak;
  // A larger heap makes full collections rarer and not shorter, so it is no cure for one that is merely long.
  const bool would_gain = in_a_row || (fulls.count > 1 && c.is_costly(fulls.paused));
  if (!would_gain || !crowded.value_or(in_a_row && c.run.heap)) return std::nullopt;

  Found found{"{count} full collections paused the application for {paused_ns}.",
              {{"count", fulls.count}, {"paused_ns", fulls.paused.ns()}},
              fulls.paused};
  found.is_shown_by = ran_out_of_room;
  if (in_a_row && streak.start) {
    found.add("{in_a_row} ran back to back, from {at_ns} on.",
              {{"in_a_row", streak.count}, {"at_ns", std::max(time_in_run(c.run, *streak.start), WallTime{}).ns()}});
  }
  if (!crowded) {
    found.title = "Full collections ran back to back";
    return found;
  }
  add_cost_of_partial_pauses(c, found);
  const double left = std::min(c.trends.fulls.left / static_cast<double>(c.trends.fulls.measured), 1e18);
  found.add("On average they left {left_bytes} of {heap_bytes} in use.",
            {{"left_bytes", std::llround(left)}, {"heap_bytes", heap_size(c)}});
  return found;
}

}  // namespace

constinit const FindingKind full_collections{
    .code = "full_collections",
    .title = "The heap is too small for its live set",
    .found_when =
        "Full collections for want of room left the heap or its old generation half full. They cost 1% of the run, or "
        "three ran in a row with gaps shorter than themselves.",
    .cause = "Live data fills most of the old generation.",
    .usual_cure = "Make the heap larger.",
    .find = find_full_collections,
    .remedy = "If the heap is nearly full of live data, make it larger.",
    .replaces = {&premature_promotion},
};

}  // namespace gcmeter::findings
