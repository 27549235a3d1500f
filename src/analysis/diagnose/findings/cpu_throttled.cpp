#include "analysis/diagnose/finding_kind.hpp"

namespace gcmeter::analysis::findings {
namespace {

std::optional<Found> find_throttling(model::Run& run) {
  auto waits = long_waits_for_a_cpu(run);
  if (!waits || !waits->is_from_a_limit) return among_stops_caused_by(run, model::Cause::cpu_throttled);
  waits->found.title = "A CPU limit held GC threads up";
  return waits->found;
}

}  // namespace

constinit const FindingKind cpu_throttled{
    .code = "cpu_throttled",
    .title = "A CPU limit made stops longer",
    .found_when =
        "The [cause](causes.md) of long stops is a cgroup's CPU limit. One such stop took 50 ms. Or such stops took "
        "100 ms in all, one of them 20 ms, and they make up most of the longest stops. Or, over the whole run, GC "
        "threads waited for a CPU for 0.5 s, twice as long as they ran and 20% of the wall time, and throttling "
        "accounts for a quarter of that.",
    .order = 135,
    .find = find_throttling,
    .remedy = "Raise or remove the cgroup's CPU limit.",
    .remedy_on_hotspot = [](const runtimes::hotspot::Jvm& jvm) -> std::string {
      return "Raise or remove the cgroup's CPU limit" + and_fewer_workers(jvm);
    },
    .needs = FindingKind::Needs::a_watched_process,
};

}  // namespace gcmeter::analysis::findings
