#include <cmath>

#include "analysis/diagnose/collections.hpp"
#include "analysis/diagnose/finding_kind.hpp"
#include "analysis/diagnose/sizing.hpp"
#include "runtimes/native/cpython.hpp"

namespace gcmeter::analysis::findings {
namespace {

constexpr std::int64_t fewest_in_a_streak = 3;
constexpr std::int64_t fewest_apart = 4;

/// Nothing if the sizes are unknown.
std::optional<bool> is_crowded(const model::Run& run) {
  const model::Trends::Fulls& fulls = run.trends.fulls;
  if (fulls.measured == 0 || heap_size(run) == 0) return std::nullopt;
  const auto count = static_cast<double>(fulls.measured);
  const bool is_grown = 10 * heap_capacity(run) >= 8 * heap_size(run);
  return fulls.left / count >= 0.5 * static_cast<double>(heap_size(run)) || (is_grown && fulls.old_left / count >= 0.7);
}

/// Where the young generation has most of the heap, its usual third cures it with no more memory.
bool advise_room_for_old(const model::Run& run, Found& found) {
  const model::PoolFigures* old = pool_of(run, model::Pool::old);
  const std::int64_t heap = heap_size(run);
  if (run.subject.runtime != model::Runtime::hotspot ||
      !model::traits_of(run.subject.collector).has_fixed_generations || old == nullptr || !old->capacity ||
      old->capacity > heap / 3 || live_at_most(run) > heap / 5 || run.out_of_memory)
    return false;
  const std::int64_t young = hotspot::rounded_down(heap / 3);
  found.title = "The old generation is too small for the live set";
  found.add("The old generation has only {old_bytes}.", {{"old_bytes", old->capacity.value_or(0)}});
  found.facts.emplace_back("new_young_bytes", young);
  found.remedy = "The heap is large enough. Cut the young generation to {new_young_bytes}.";
  found.options = {hotspot::size_option("-Xmn", young)};
  return true;
}

std::optional<Found> find_full_collections(model::Run& run) {
  if (runtimes::native::is_cpython(run)) return std::nullopt;
  const model::Trends::Streak& streak = run.trends.longest_streak;
  const Count fulls = fulls_for_room(run);
  const std::optional<bool> crowded = is_crowded(run);
  const bool in_a_row = streak.count >= fewest_in_a_streak;
  if (!in_a_row && (crowded != true || fulls.count < fewest_apart || share_of_run(run, fulls.paused) < 0.05))
    return std::nullopt;
  if (has_finding(run, heap_growth) || (crowded == false && has_a_reason(run))) return std::nullopt;

  Found found{"{count} full collections paused the application for {paused_ns}.",
              {{"count", fulls.count}, {"paused_ns", fulls.paused.ns()}},
              fulls.paused};
  found.is_shown_by = [&run](const model::Stop& stop) {
    const auto is_full = [&run](const model::Stop::Pause& pause) {
      return pause.name.value_or("").find("Full") != std::string::npos || pause.duration == fulls_for_room(run).longest;
    };
    return stops_for(model::is_for_room)(stop) && std::ranges::any_of(stop.pauses, is_full);
  };
  if (in_a_row && streak.start) {
    found.add("{in_a_row} ran back to back, from {at_ns} on.",
              {{"in_a_row", streak.count}, {"at_ns", std::max(time_in_run(run, *streak.start), WallTime{}).ns()}});
  }
  if (crowded) {
    const double left = std::min(run.trends.fulls.left / static_cast<double>(run.trends.fulls.measured), 1e18);
    found.add("On average they left {left_bytes} of {heap_bytes} in use.",
              {{"left_bytes", std::llround(left)}, {"heap_bytes", heap_size(run)}});
  }
  if (crowded == true) {
    if (!advise_room_for_old(run, found)) advise_room_for_live_set(run, found);
    return found;
  }
  found.title = "Full collections ran back to back";
  if (crowded == false && run.subject.runtime == model::Runtime::hotspot) {
    found.remedy =
        "The heap as a whole had room. Either the young generation leaves the old one too little, or the "
        "collections were for classes or System.gc(). A log with details and causes tells which.";
  }
  return found;
}

}  // namespace

constinit const FindingKind full_collections{
    .code = "full_collections",
    .title = "The heap is too small for its live set",
    .found_when =
        "Three full collections for want of room ran in a row, with gaps shorter than themselves. Or four took 5% of "
        "the run, and left the heap half full or the old generation 70% full.",
    .order = 110,
    .find = find_full_collections,
    .remedy = "If the heap is nearly full of live data, make it larger.",
};

}  // namespace gcmeter::analysis::findings
