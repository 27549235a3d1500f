#include "findings/stops.hpp"

namespace gcmeter::findings {
namespace {

/// Workers claim stacks one by one, and so share them evenly. Any other kind of root is one task.
bool has_roots_on_one_worker(const model::Stop& stop) {
  return std::ranges::any_of(stop.pauses, [](const model::Stop::Pause& pause) {
    return std::ranges::any_of(pause.phases, [&pause](const model::Step& step) {
      return step.workers && step.workers->count > 1 && step.name.find("Root") != std::string::npos &&
             step.workers->max.ns() >= pause.duration.ns() / 2 &&
             step.workers->max.ns() >= step.workers->sum.ns() / 5 * 4;
    });
  });
}

std::optional<Found> find_root_scanning(const Case& c) {
  auto found = costly_parts(c, {Part::roots}, "Scanning stacks and other roots", heavy_in(model::Work::roots));
  if (!found) return found;
  const auto stops = std::ranges::count_if(c.run.worst_stops, found->is_shown_by);
  if (2 * std::ranges::count_if(c.run.worst_stops, has_roots_on_one_worker) <= stops) return found;
  found->title = "One worker scans roots for most of each pause";
  found->add("One worker had nearly all of that work, so it is not the stacks of many threads.");
  found->remedy =
      "Look for very many class loaders, as when one is made for each request or script. Handles that native code "
      "keeps, or one very deep stack, look the same. More GC threads will not help.";
  return found;
}

}  // namespace

constinit const FindingKind root_scanning{
    .code = "root_scanning",
    .title = "Stacks of threads fill the pauses",
    .found_when = "The time for scanning stacks and other roots matters.",
    .cause = "There are very many threads, or their stacks are deep.",
    .usual_cure = "Use fewer threads, as with a bounded pool.",
    .find = find_root_scanning,
    .remedy = "Every pause scans every thread's stack. Use fewer threads, as with a bounded pool, or shallower stacks.",
    .needs = FindingKind::Needs::phases,
};

}  // namespace gcmeter::findings
