#include "findings/stops.hpp"

namespace gcmeter::findings {
namespace {

std::optional<Found> find_starvation(const Case& c) {
  auto found = costly_parts(c, {Part::starved}, "Waiting", caused_by(model::Cause::cpu_starved));
  if (!found) return is_held_by_a_cpu_limit(c.run) ? std::nullopt : long_waits_for_a_cpu(c.run);
  // Without the kernel's count of that wait, it may as well have been for a disk.
  const WorkerTime measured = model::gc_run_queue(c.run.cpu.value_or(model::Cpu{})).value_or(WorkerTime{});
  if (measured.ns() >= found->cost.ns() / 2) return found;
  found->title = "GC threads stood still, waiting for a CPU or a disk";
  found->remedy = "Check the host for busy or stolen CPUs and for swapping, and a container for its CPU limit.";
  if (!c.run.cpu) found->remedy += " `gcmeter run` or `stat --log` tells these apart.";
  return found;
}

}  // namespace

constinit const FindingKind cpu_starved{
    .code = "cpu_starved",
    .title = "GC threads lacked a CPU",
    .found_when =
        "The time for which stops stood still matters. Or, over the whole run, GC threads waited for a CPU for 0.5 s, "
        "twice as long as they ran and 20% of the wall time.",
    .cause = "Other work has the CPUs.",
    .usual_cure = "Move that work away, or give the process more CPUs.",
    .find = find_starvation,
    .remedy = "Move other work off the process's CPUs or give it more.",
    .needs = FindingKind::Needs::cpu_of_pauses,
    .comes_with_each_pause = true,
};

}  // namespace gcmeter::findings
