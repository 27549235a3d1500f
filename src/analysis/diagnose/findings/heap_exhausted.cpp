#include "analysis/diagnose/collections.hpp"
#include "analysis/diagnose/finding_kind.hpp"
#include "analysis/diagnose/sizing.hpp"
#include "runtimes/hotspot/triggers.hpp"

namespace gcmeter::analysis::findings {
namespace {

constexpr std::int64_t fewest_failures = 5;

std::optional<Found> find_heap_exhausted(model::Run& run) {
  const Count& failures = run.trends.failures;
  if (failures.count == 0) return std::nullopt;
  const auto has_failed = [](const model::Stop& stop) {
    return std::ranges::any_of(stop.pauses, [](const model::Stop::Pause& pause) {
      const Motive motive = hotspot::motive_of(pause.trigger.value_or(""));
      return pause.failure && pause.failure != hotspot::pinned_failure &&
             (is_for_room(motive) || motive == Motive::gc_locker);
    });
  };
  const bool are_many =
      failures.count >= fewest_failures && 10 * failures.count >= all_pauses(run).count && matters(run, failures);
  auto found = among_stops(run, has_failed);
  if (!found && !are_many) return std::nullopt;
  if (!found) found = {.is_shown_by = has_failed};
  found->cost = failures.paused;
  found->add(failures.count == 1 ? "It is the only failure." : "{failures} pauses failed in all, and took {paused_ns}.",
             {{"failures", failures.count}, {"paused_ns", failures.paused.ns()}});
  if (model::traits_of(run.subject.collector).is_concurrent) {
    advise_room_for_cycles(run, *found);
  } else {
    advise_room_for_live_set(run, *found);
  }
  return found;
}

}  // namespace

constinit const FindingKind heap_exhausted{
    .code = "heap_exhausted",
    .title = "The collector ran out of room",
    .found_when =
        "Pauses for want of room failed, as with an evacuation failure. One such stop took 50 ms, or such stops took "
        "100 ms and make up most of the longest. Or five pauses failed, a tenth of all, and they mattered.",
    .order = 115,
    .find = find_heap_exhausted,
    .remedy = "The heap ran out during a collection. Make it larger.",
    .remedy_on_hotspot = hotspot::remedy_for_failure,
    .culprit = FindingKind::Culprit::allocator,
};

}  // namespace gcmeter::analysis::findings
