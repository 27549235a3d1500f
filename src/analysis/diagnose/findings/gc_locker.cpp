#include "analysis/diagnose/collections.hpp"
#include "analysis/diagnose/finding_kind.hpp"

namespace gcmeter::analysis::findings {
namespace {

constexpr std::int64_t fewest_locked = 10;

std::optional<Found> find_gc_locker(model::Run& run) {
  const model::Trends::ByMotive& these = run.trends.of(Motive::gc_locker);
  if (these.collections < fewest_locked || 5 * these.collections < all_collections(run) ||
      !(matters(run, these.pauses) || are_frequent(run, these.collections)))
    return std::nullopt;
  Found found = collections_for(run, Motive::gc_locker, "put off by a JNI critical section");
  found.add("Threads that allocate stood still before each of them, which no pause shows.", {});
  found.remedy = hotspot::remedy_for_pinning() + " From JDK 22, G1 does not wait for such sections.";
  return found;
}

}  // namespace

constinit const FindingKind gc_locker{
    .code = "gc_locker",
    .title = "Collections wait for native code",
    .found_when =
        "Ten collections, and a fifth of all, had to wait for a JNI critical section to end, and they either mattered "
        "or came every ten seconds.",
    .order = 45,
    .find = find_gc_locker,

};

}  // namespace gcmeter::analysis::findings
