#include "findings/collections.hpp"
#include "findings/stops.hpp"

namespace gcmeter::findings {
namespace {

std::optional<Found> find_heap_exhausted(const Case& c) {
  // For a collector with concurrent cycles a full collection is a failure, whether or not the input marks it as one.
  const bool should_need_none = model::traits_of(c.run.subject.collector).has_concurrent_cycles &&
                                is_crowded(c) == false && 10 * heap_capacity(c) >= 8 * heap_size(c);
  const Count failures =
      should_need_none ? std::ranges::max(c.trends.failures, fulls_for_room(c), {}, &Count::paused) : c.trends.failures;
  if (!c.matters(failures)) return std::nullopt;
  Found found{.cost = failures.paused, .is_shown_by = ran_out_of_room};
  found.add(
      failures.count == 1 ? "A pause failed for want of room." : "{failures} pauses failed, and took {paused_ns}.",
      {{"failures", failures.count}, {"paused_ns", failures.paused.ns()}});
  add_example(c, found);
  if (const auto live = usual_live(c)) {
    found.add("About {live_bytes} of {heap_bytes} were alive.", {{"live_bytes", *live}, {"heap_bytes", heap_size(c)}});
  }
  if (is_crowded(c) == true && !model::traits_of(c.run.subject.collector).is_concurrent)
    add_cost_of_partial_pauses(c, found);
  return found;
}

}  // namespace

constinit const FindingKind heap_exhausted{
    .code = "heap_exhausted",
    .title = "The collector ran out of room",
    .found_when =
        "The pauses that failed for want of room, as with an evacuation failure, matter. So do the full collections of "
        "G1 or CMS in a heap that has room.",
    .cause = "A collection had no room for the objects that survived.",
    .usual_cure = "Make the heap larger.",
    .find = find_heap_exhausted,
    .remedy = "The heap ran out during a collection. Make it larger.",
    .culprit = FindingKind::Culprit::allocator,
};

}  // namespace gcmeter::findings
