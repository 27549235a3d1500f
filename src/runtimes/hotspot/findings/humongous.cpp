#include <bit>

#include "runtimes/hotspot/sizing.hpp"

namespace gcmeter::runtimes::hotspot {
namespace {

constexpr std::int64_t fewest_humongous = 10;
/// G1 needs this many regions to work with.
constexpr std::int64_t fewest_regions = 16;

std::int64_t power_of_two(std::int64_t at_least) {
  return static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(std::max(at_least, mebibyte))));
}

std::optional<Found> find_humongous(const Case& c) {
  const model::Trends::ByMotive& these = c.trends.of(Motive::humongous);
  if (these.collections < fewest_humongous || 3 * these.collections < all_collections(c) ||
      !(c.matters(these.pauses) || are_frequent(c, these.collections)))
    return std::nullopt;
  Found found = collections_for(c, Motive::humongous, "for an object of half a region or more");
  const std::int64_t heap = heap_size(c);
  const std::int64_t largest = (jvm_of(c.run).release >= 18 ? 512 : 32) * mebibyte;
  const std::int64_t now = c.run.settings.region.value_or(std::min(power_of_two(heap / 2048), 32 * mebibyte));
  if (c.run.settings.region) found.add("A region has {region_bytes}.", {{"region_bytes", now}});
  // Objects of one size fill the pool in steps of that size, rounded up to regions.
  const std::int64_t needed = power_of_two((2 * std::clamp(c.trends.humongous_unit, now, 1024 * mebibyte)) + 1);
  const std::int64_t size = std::max(needed, std::min(power_of_two(heap / 64), 32 * mebibyte));
  if (heap == 0 || size > largest) return found;
  if (size * fewest_regions > heap) {
    advise_larger_heap(c, 2 * fewest_regions * size, found);
    if (found.options.empty() || size * fewest_regions > room_for_heap(c))
      return Found{found.evidence, found.facts, found.cost};
    found.remedy += ' ';
  }
  found.options.push_back(size_option("-XX:G1HeapRegionSize=", size));
  found.facts.insert(found.facts.end(), {{"new_region_bytes", size}, {"new_threshold_bytes", size / 2}});
  found.remedy +=
      "With regions of {new_region_bytes}, objects below {new_threshold_bytes} are ordinary ones. Larger arrays have "
      "to be reused or split in the code.";
  return found;
}

}  // namespace

constinit const FindingKind humongous{
    .code = "humongous",
    .title = "Very large objects drive G1",
    .found_when =
        "Ten collections, and a third of all, were for a humongous allocation, and they either matter or come every "
        "ten seconds.",
    .cause = "Objects of half a region or more go straight to the old generation.",
    .usual_cure = "Use larger regions, or reuse or split those arrays.",
    .find = find_humongous,
    .remedy = "No region is large enough for these objects. Reuse or split the largest arrays and buffers.",
    .replaces = {&premature_promotion, &heap_exhausted},
    .culprit = FindingKind::Culprit::allocator,
};

}  // namespace gcmeter::runtimes::hotspot
