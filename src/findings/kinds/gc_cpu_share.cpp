#include "findings/finding_kind.hpp"

namespace gcmeter::findings {
namespace {

/// A process that is nearly idle spends most of its little CPU time on periodic collections.
constexpr double least_cpus = 0.1;

std::optional<Found> find_cpu_share(const Case& c) {
  const WallTime wall = c.run.wall.value_or(WallTime{});
  const model::Cpu cpu = c.run.cpu.value_or(model::Cpu{});
  const CpuTime gc = cpu.gc.value_or(CpuTime{});
  const double share = core::ratio(gc, cpu.process).value_or(0);
  if (wall < model::settled_run || share < c.goal_for("gc_share").value_or(notable_gc_share) ||
      core::ratio(gc, wall) < least_cpus)
    return std::nullopt;
  Found found{"GC used {gc_cpu_ns}, {gc_share} of the process's CPU time.",
              {{"gc_cpu_ns", gc.ns()}, {"gc_share", share}}};
  if (share < notable_gc_share) found.title = "GC takes more of the CPU time than the goal allows";
  if (!c.found.empty()) found.remedy = "See to the findings above first, which may be the reason.";
  return found;
}

}  // namespace

constinit const FindingKind gc_cpu_share{
    .code = "gc_cpu_share",
    .title = "Most CPU time goes to garbage collection",
    .found_when = "GC took half of the CPU time, and a tenth of a CPU, in a run of 30 s or more.",
    .cause = "Collections are frequent, or each has much to do.",
    .usual_cure = "Make the heap larger, or allocate less.",
    .find = find_cpu_share,
    .remedy = "A larger heap means fewer collections, and so does allocating less.",
    .role = FindingKind::Role::symptom,
    .culprit = FindingKind::Culprit::allocator,
    .needs = FindingKind::Needs::a_watched_process,
};

}  // namespace gcmeter::findings
