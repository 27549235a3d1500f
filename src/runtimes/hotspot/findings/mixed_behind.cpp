#include "runtimes/hotspot/cycle_options.hpp"

namespace gcmeter::runtimes::hotspot {
namespace {

std::optional<Found> find_mixed_behind(const Case& c) {
  auto found = shortages_for(c, Shortage::garbage_left);
  if (!found || c.run.subject.collector != model::Collector::g1) return std::nullopt;
  found->add(
      "The last cycle and its mixed collections had left the heap {left_share} full, and a full collection then found "
      "only {live_share} alive.",
      {{"left_share", mean_level(c, Shortage::garbage_left, &model::Trends::Shortages::after_cycle)}});
  found->options = {"-XX:+UnlockExperimentalVMOptions", "-XX:G1MixedGCLiveThresholdPercent=90",
                    "-XX:G1OldCSetRegionThresholdPercent=20", "-XX:G1HeapWastePercent=2"};
  return found;
}

}  // namespace

constinit const FindingKind mixed_behind{
    .code = "mixed_behind",
    .title = "Mixed collections leave garbage behind",
    .found_when =
        "G1 ran out of room in a way that matters, with at most 50% of the heap alive. The full collection freed a "
        "fifth of the heap or more that the last cycle had left.",
    .cause = "G1 takes too few old regions in each mixed collection.",
    .usual_cure = "Let mixed collections take more.",
    .find = find_mixed_behind,
    .remedy =
        "Let mixed collections take fuller regions, and more of them. Each then takes longer. If that is not enough, "
        "objects are promoted faster than G1 can free them, and it needs a larger heap.",
    .replaces = {&heap_exhausted, &full_collections, &premature_promotion},
};

}  // namespace gcmeter::runtimes::hotspot
