#include "runtimes/hotspot/sizing.hpp"

namespace gcmeter::runtimes::hotspot {
namespace {

constexpr std::int64_t fewest_locked = 10;

std::optional<Found> find_gc_locker(const Case& c) {
  const model::Trends::ByMotive& these = c.trends.of(Motive::gc_locker);
  if (these.collections < fewest_locked || 5 * these.collections < all_collections(c) ||
      !(c.matters(these.pauses) || are_frequent(c, these.collections)))
    return std::nullopt;
  Found found = collections_for(c, Motive::gc_locker, "put off by a JNI critical section");
  // Most of these collections were due anyway.
  found.cost = these.early;
  found.is_shown_by = nullptr;
  found.add("Threads that allocate stood still before each of them, which no pause shows.", {});
  found.remedy = remedy_for_pinning() + " From JDK 22, G1 does not wait for such sections.";
  return found;
}

}  // namespace

constinit const FindingKind gc_locker{
    .code = "gc_locker",
    .title = "Collections wait for native code",
    .found_when =
        "Ten collections, and a fifth of all, had to wait for a JNI critical section to end, and they either matter "
        "or come every ten seconds.",
    .cause = "Native code holds arrays in critical sections.",
    .usual_cure = "Shorten those sections, or use G1 from JDK 22.",
    .find = find_gc_locker,
};

}  // namespace gcmeter::runtimes::hotspot
