#include <cmath>

#include "analysis/diagnose/collections.hpp"
#include "analysis/diagnose/finding_kind.hpp"
#include "analysis/diagnose/sizing.hpp"

namespace gcmeter::analysis::findings {
namespace {

constexpr std::int64_t fewest_old_collections = 3;
constexpr double least_promoted_share = 0.15;
constexpr double least_paused_share = 0.02;

std::optional<Found> find_premature_promotion(model::Run& run) {
  const model::Trends::YoungFlow& flow = run.trends.young;
  const std::int64_t old_collections = fulls_for_room(run).count + run.trends.markings;
  const std::int64_t heap = heap_size(run);
  if (!run.heap || !run.heap->live || flow.collections == 0 || old_collections < fewest_old_collections ||
      model::traits_of(run.subject.collector).is_concurrent || has_finding(run, heap_growth) ||
      has_finding(run, humongous))
    return std::nullopt;
  const std::int64_t live = live_at_most(run);
  const double share = flow.promoted / flow.allocated;
  const double eden = flow.allocated / static_cast<double>(flow.collections);
  const WallTime paused = run.trends.of(Motive::heap).pauses.paused;
  if (share < least_promoted_share || flow.promoted < 3 * static_cast<double>(live) || 10 * live > 4 * heap ||
      3 * eden > static_cast<double>(heap) || share_of_run(run, paused) < least_paused_share)
    return std::nullopt;

  Found found{
      "Young collections came every {eden_bytes}, and promoted {promoted_share} of what was allocated. "
      "{old_collections} collections of the old generation then found only {live_bytes} alive.",
      {{"eden_bytes", std::llround(eden)},
       {"promoted_share", std::min(share, 1.0)},
       {"old_collections", old_collections},
       {"live_bytes", live}},
      paused};
  found.is_shown_by = stops_for(model::is_for_room);
  // Promotion falls as young collections grow rare, and ends once the survivors fit: they get a tenth of the
  // generation.
  const std::int64_t young = hotspot::rounded_up(std::max<std::int64_t>(std::llround(16 * eden), 12 * live));
  const std::int64_t used = heap_capacity(run);
  advise_larger_heap(run, std::max(used, young + std::max(used / 2, 3 * live)), found, young);
  if (!found.options.empty())
    found.remedy = "Make the young generation large enough for them to die in it. " + found.remedy;
  return found;
}

}  // namespace

constinit const FindingKind premature_promotion{
    .code = "premature_promotion",
    .title = "Objects are promoted, and then die",
    .found_when =
        "Three collections of the old generation found most of it dead, in a heap that is at most 40% live. Young "
        "collections had promoted 15% of all that was allocated, and the pauses took 2% of the run.",
    .order = 60,
    .find = find_premature_promotion,
    .remedy = "Make the young generation larger, so that they die in it.",
    .culprit = FindingKind::Culprit::allocator,
    .suits_any_runtime = true,
};

}  // namespace gcmeter::analysis::findings
