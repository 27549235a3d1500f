#include "findings/collections.hpp"

namespace gcmeter::findings {
namespace {

constexpr std::int64_t fewest_growing = 3;
constexpr double tiny_young = 16 * mebibyte;
constexpr std::int64_t fewest_tiny_collections = 100;

bool young_stays_tiny(const Case& c) {
  const model::Trends::YoungFlow& young = c.trends.young;
  const model::Settings& settings = c.run.settings;
  // An option may hold eden below what the heap would give it, which a log does not say. A larger start is no cure
  // then. A fixed generation has about a quarter of the initial heap for its eden, and any other goes by the present
  // heap.
  const bool follows_the_heap = model::traits_of(c.run.subject.collector).has_fixed_generations
                                    ? 8 * usual_eden(c) >= bounded(settings.initial_heap)
                                    : !is_eden_held_down(c);
  return settings.initial_heap && 8 * bounded(settings.initial_heap) <= heap_size(c) && !settings.fixed_young &&
         follows_the_heap && young.collections >= fewest_tiny_collections &&
         young.allocated < tiny_young * static_cast<double>(young.collections) &&
         c.share_of_run(c.trends.of(Motive::heap).pauses.paused) >= notable_stopped_share;
}

std::optional<Found> find_heap_growth(const Case& c) {
  const Count& growing = c.trends.fulls.while_growing;
  const bool by_fulls =
      growing.count >= fewest_growing && 10 * growing.count >= 7 * c.trends.fulls.measured && c.matters(growing);
  const std::int64_t start = bounded(c.run.settings.initial_heap.value_or(c.trends.fulls.first_capacity.value_or(0)));
  // A heap that its live set crowds is too small at any start.
  const bool is_crowded = c.run.out_of_memory || (c.run.settings.max_heap && 10 * live_at_most(c) > 6 * heap_size(c));
  if ((!by_fulls && !young_stays_tiny(c)) || is_crowded || heap_size(c) < 2 * start) return std::nullopt;

  Found found{.cost = by_fulls ? growing.paused : c.trends.of(Motive::heap).pauses.paused,
              .is_shown_by = stops_for(model::is_for_room)};
  found.add(by_fulls ? "{count} full collections took {paused_ns} while the heap grew from {from_bytes} to {to_bytes}."
                     : "The heap started at {from_bytes}, and its young generation stayed tiny: {count} collections "
                       "took {paused_ns}.",
            {{"count", by_fulls ? growing.count : c.trends.young.collections},
             {"paused_ns", found.cost.ns()},
             {"from_bytes", start},
             {"to_bytes", heap_capacity(c)}});
  return found;
}

}  // namespace

constinit const FindingKind heap_growth{
    .code = "heap_growth",
    .title = "The heap starts too small",
    .found_when =
        "Three full collections, and most of all, only grew the heap, and they matter. Or the heap started at an "
        "eighth of its limit, and a young generation below 16 MiB paused the run for 5% of its time.",
    .cause = "The JVM collects before each step of growth.",
    .usual_cure = "Set `-Xms` to the size that the heap reaches.",
    .find = find_heap_growth,
    .remedy = "Start the heap at the size that it reaches.",
    .replaces = {&full_collections, &premature_promotion},
};

}  // namespace gcmeter::findings
