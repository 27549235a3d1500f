#include <cmath>

#include "analysis/diagnose/finding_kind.hpp"
#include "analysis/diagnose/stop_facts.hpp"

namespace gcmeter::analysis::findings {
namespace {

/// The rest of those stops was work, which may have a reason of its own.
WallTime time_without_a_cpu(const model::Run& run) {
  double lost = 0;
  for (const model::Stop& stop : run.worst_stops) {
    if (stop.cause != model::Cause::cpu_starved) continue;
    const StopFacts facts{stop, run};
    lost += facts.wait_share
                ? facts.lost_to_waiting
                : std::max(facts.paused - (facts.most_cpu.value_or(0) / facts.parallelism.value_or(1)), 0.0);
  }
  return WallTime::from_ns(std::llround(std::min(lost, 1e9) * 1e9));
}

std::optional<Found> find_starvation(model::Run& run) {
  const auto waits = long_waits_for_a_cpu(run);
  if (waits && !waits->is_from_a_limit) return waits->found;
  auto found = among_stops_caused_by(run, model::Cause::cpu_starved);
  if (found) found->cost = time_without_a_cpu(run);
  const auto is_measured = [](const model::Stop& stop) { return stop.scheduling && stop.scheduling->run_queue; };
  if (found && std::ranges::none_of(run.worst_stops, is_measured))
    found->title = "GC threads stood still, waiting for a CPU or a disk";
  return found;
}

}  // namespace

constinit const FindingKind cpu_starved{
    .code = "cpu_starved",
    .title = "GC threads lacked a CPU",
    .found_when =
        "The [cause](causes.md) of long stops is a lack of CPU. One such stop took 50 ms. Or such stops took 100 ms in "
        "all, one of them 20 ms, and they make up most of the longest stops. Or, over the whole run, GC threads waited "
        "for a CPU for 0.5 s, twice as long as they ran and 20% of the wall time.",
    .order = 140,
    .find = find_starvation,
    .remedy = "Move other work off the process's CPUs or give it more.",
    .remedy_on_hotspot = [](const runtimes::hotspot::Jvm& jvm) -> std::string {
      return "Move other work off the process's CPUs or give it more" + and_fewer_workers(jvm);
    },
    .needs = FindingKind::Needs::cpu_of_pauses,
};

}  // namespace gcmeter::analysis::findings
