#include "findings/stops.hpp"

namespace gcmeter::findings {
namespace {

bool has_failed_for_room(const model::Stop& stop) {
  return std::ranges::any_of(stop.pauses, [](const model::Stop::Pause& pause) {
    return pause.failure && pause.failure != model::pinned_failure &&
           (is_for_room(pause.motive) || pause.motive == Motive::gc_locker);
  });
}

std::optional<Found> find_heap_exhausted(const Case& c) {
  const Count& failures = c.trends.failures;
  if (!c.matters(failures)) return std::nullopt;
  Found found{.cost = failures.paused, .is_shown_by = has_failed_for_room};
  found.add(
      failures.count == 1 ? "A pause failed for want of room." : "{failures} pauses failed, and took {paused_ns}.",
      {{"failures", failures.count}, {"paused_ns", failures.paused.ns()}});
  add_example(c, found);
  return found;
}

}  // namespace

constinit const FindingKind heap_exhausted{
    .code = "heap_exhausted",
    .title = "The collector ran out of room",
    .found_when = "The pauses that failed for want of room, as with an evacuation failure, matter.",
    .find = find_heap_exhausted,
    .remedy = "The heap ran out during a collection. Make it larger.",
    .culprit = FindingKind::Culprit::allocator,
};

}  // namespace gcmeter::findings
