#include "findings/stops.hpp"

namespace gcmeter::findings {
namespace {

std::optional<Found> find_throttling(const Case& c) {
  auto found = costly_parts(c, {Part::throttled}, "Throttling", caused_by(model::Cause::cpu_throttled));
  if (found || !is_held_by_a_cpu_limit(c.run)) return found;
  found = long_waits_for_a_cpu(c.run);
  if (found) found->title = "A CPU limit held GC threads up";
  return found;
}

}  // namespace

constinit const FindingKind cpu_throttled{
    .code = "cpu_throttled",
    .title = "A CPU limit made stops longer",
    .found_when = "The same as `cpu_starved`, where a cgroup's throttling accounts for a quarter of the wait.",
    .cause = "Parallel GC threads use up the container's quota within a pause.",
    .usual_cure = "Raise or remove the CPU limit.",
    .find = find_throttling,
    .remedy = "Raise or remove the cgroup's CPU limit.",
    .needs = FindingKind::Needs::a_watched_process,
    .comes_with_each_pause = true,
};

}  // namespace gcmeter::findings
