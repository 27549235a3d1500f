#include <cmath>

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
  const double share = flow.promoted / flow.allocated;
  const double eden = flow.allocated / static_cast<double>(flow.collections);
  const WallTime paused = c.trends.of(Motive::heap).pauses.paused;
  if (share < least_promoted_share || flow.promoted < 3 * static_cast<double>(*live) || 10 * *live > 4 * heap ||
      3 * eden > static_cast<double>(heap) || !c.is_costly(paused))
    return std::nullopt;

  Found found{
      "Young collections came every {eden_bytes}, and promoted {promoted_share} of what was allocated. "
      "{old_collections} collections of the old generation then found only {live_bytes} alive.",
      {{"eden_bytes", std::llround(eden)},
       {"promoted_share", std::min(share, 1.0)},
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
        "Three collections of the old generation found most of it dead, in a heap that is at most 40% live. Young "
        "collections had promoted 15% of all that was allocated, and the pauses cost 1% of the run.",
    .find = find_premature_promotion,
    .remedy = "Make the young generation larger, so that they die in it.",
    .culprit = FindingKind::Culprit::allocator,
};

}  // namespace gcmeter::findings
