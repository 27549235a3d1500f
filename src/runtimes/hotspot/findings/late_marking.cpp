#include "runtimes/hotspot/cycle_options.hpp"

namespace gcmeter::runtimes::hotspot {
namespace {

std::optional<Found> find_late_marking(const Case& c) {
  auto found = shortages_for(c, Shortage::late_start);
  if (!found) return found;
  const double live = mean_level(c, Shortage::late_start, &model::Trends::Shortages::live);
  const double start = mean_level(c, Shortage::late_start, &model::Trends::Shortages::at_start);
  found->add("No cycle began before {space} was {start_share} full, although only {live_share} of it was alive.",
             {{"start_share", start}});
  // A cycle must have some garbage to find. The rest of the room is for what is promoted while it runs.
  set_threshold(c, live + std::max((start - live) / 4, 0.08), *found);
  return found;
}

}  // namespace

constinit const FindingKind late_marking{
    .code = "late_marking",
    .title = "Concurrent cycles start too late to finish",
    .found_when =
        "G1 or CMS ran out of room in a way that matters, with at most 50% of the old generation alive. The last cycle "
        "had begun a fifth of that space or more above the live set, or none had begun.",
    .cause = "The old generation fills before marking ends.",
    .usual_cure = "Lower the threshold that starts a cycle.",
    .find = find_late_marking,
    .remedy = "Start cycles at {new_threshold_share}. They then run more often, which takes CPU and no more memory.",
    .replaces = {&heap_exhausted, &full_collections, &premature_promotion},
};

}  // namespace gcmeter::runtimes::hotspot
