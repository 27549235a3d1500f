#include "findings/collections.hpp"

namespace gcmeter::findings {
namespace {

constexpr std::int64_t fewest_old_collections = 3;
constexpr double least_promoted_share = 0.15;

std::optional<Found> find_premature_promotion(const Case& c) {
  const model::Trends::YoungFlow& flow = c.trends.young;
  const std::int64_t old_collections = fulls_for_room(c).count + c.trends.markings;
  const std::optional<std::int64_t> live = usual_live(c);
  if (!live || flow.collections == 0 || old_collections < fewest_old_collections ||
      model::traits_of(c.run.subject.collector).is_concurrent)
    return std::nullopt;
  const std::int64_t heap = heap_size(c);
  const double share = promoted_share(c);
  const WallTime paused = c.trends.of(Motive::heap).pauses.paused;
  // To die young they must fit in a survivor space, a tenth of the generation. Data that is a large part of the heap
  // and is replaced bit by bit never would. Where eden is held down and most objects do die in it, that is the fault.
  const bool could_die_young = is_eden_held_down(c) ? share > 0.5 : 6 * *live <= heap;
  if (share < least_promoted_share || flow.promoted < 3 * static_cast<double>(*live) || !could_die_young ||
      10 * *live > 4 * heap || 3 * usual_eden(c) > heap || c.share_when_settled(paused) < notable_fault_share)
    return std::nullopt;

  Found found{
      "Young collections came every {eden_bytes}, and promoted {promoted_share} of what was allocated. "
      "{old_collections} collections of the old generation then found only {live_bytes} alive.",
      {{"eden_bytes", usual_eden(c)},
       {"promoted_share", share},
       {"old_collections", old_collections},
       {"live_bytes", *live}},
      paused};
  found.is_shown_by = stops_for(model::is_for_room);
  return found;
}

}  // namespace

constinit const FindingKind premature_promotion{
    .code = "premature_promotion",
    .title = "Objects are promoted, and then die",
    .found_when =
        "Three collections of the old generation found most of it dead, and the pauses cost 1% of the run and 300 ms. "
        "Young collections had promoted 15% of all that was allocated, in a heap that is at most a sixth live. Or they "
        "promoted half of it, from an eden far smaller than the free room.",
    .cause = "Objects live a little longer than the young generation keeps them.",
    .usual_cure = "Make the young generation larger.",
    .find = find_premature_promotion,
    .remedy = "Make the young generation larger, so that they die in it.",
    .culprit = FindingKind::Culprit::allocator,
};

}  // namespace gcmeter::findings
