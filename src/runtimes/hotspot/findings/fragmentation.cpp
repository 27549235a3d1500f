#include "runtimes/hotspot/cycle_options.hpp"

namespace gcmeter::runtimes::hotspot {
namespace {

std::optional<Found> find_fragmentation(const Case& c) {
  auto found = shortages_for(c, Shortage::fragmented);
  const bool is_g1 = c.run.subject.collector == model::Collector::g1;
  if (!found || (is_g1 && c.trends.of(Motive::humongous).fulls.count == 0)) return std::nullopt;
  const double in_use = mean_level(c, Shortage::fragmented, &model::Trends::Shortages::in_use);
  found->add("Yet {free_share} of {space} was free, so no piece of that was large enough.",
             {{"free_share", 1 - in_use}});
  if (is_g1) {
    found->remedy =
        "G1 needs regions in a row for a very large array. Split the largest arrays, or allocate them once and use "
        "them again. A larger heap makes this rarer, and does not end it.";
    return found;
  }
  found->options = to_g1(c);
  return found;
}

}  // namespace

constinit const FindingKind fragmentation{
    .code = "fragmentation",
    .title = "The old generation has room, but only in small pieces",
    .found_when =
        "CMS ran out of room with more free than all of the young generation, or G1 did for a humongous object with a "
        "fifth of the heap free. Those pauses matter.",
    .cause = "Free space is scattered between live objects.",
    .usual_cure = "Start cycles earlier, or use a collector that compacts.",
    .find = find_fragmentation,
    .remedy =
        "CMS compacts only in a full collection, and G1 does so as it goes. To stay with CMS, start its cycles earlier "
        "with -XX:CMSInitiatingOccupancyFraction. That puts the next failure off, and so does more heap.",
    .replaces = {&heap_exhausted, &full_collections, &premature_promotion},
};

}  // namespace gcmeter::runtimes::hotspot
