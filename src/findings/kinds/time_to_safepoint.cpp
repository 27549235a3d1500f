#include "findings/stops.hpp"

namespace gcmeter::findings {
namespace {

/// That of the longest wait whose method is known, or else of the longest.
std::optional<model::LateThread> best_known_late_thread(const model::Run& run, const StopTest& is_late) {
  std::optional<model::LateThread> best;
  for (const model::Stop& stop : run.worst_stops) {
    auto late = stop.late_thread;
    if (!late || !is_late(stop)) continue;
    if (late->method) return late;
    if (!best) best = late;
  }
  return best;
}

std::optional<Found> find_slow_reach(const Case& c) {
  const StopTest is_late = caused_by(model::Cause::time_to_safepoint);
  auto found = costly_parts(c, {Part::reaching}, "Reaching safepoints", is_late);
  if (const auto late = best_known_late_thread(c.run, is_late); found && late) {
    found->add("The last thread to stop was \"{late_thread}\".", {{"late_thread", late->name}});
    if (late->method) found->add("It was in {late_method}.", {{"late_method", *late->method}});
  }
  return found;
}

}  // namespace

constinit const FindingKind time_to_safepoint{
    .code = "time_to_safepoint",
    .title = "Threads were slow to reach a safepoint",
    .found_when = "The time to reach safepoints matters.",
    .cause = "A thread is in a long counted loop, or copies a huge array.",
    .usual_cure = "Have loops check for safepoints, or mend the code.",
    .find = find_slow_reach,
    .remedy = "Find the thread that is slow to stop, and have it check for a stop more often.",
    .needs = FindingKind::Needs::safepoints,
};

}  // namespace gcmeter::findings
