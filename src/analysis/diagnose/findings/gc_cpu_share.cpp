#include "analysis/diagnose/collections.hpp"
#include "analysis/diagnose/finding_kind.hpp"
#include "analysis/diagnose/sizing.hpp"

namespace gcmeter::analysis::findings {
namespace {

constexpr double least_cpus = 0.1;

std::optional<Found> find_cpu_share(model::Run& run) {
  const WallTime wall = run.wall.value_or(WallTime{});
  const model::Cpu cpu = run.cpu.value_or(model::Cpu{});
  const CpuTime gc = cpu.gc.value_or(CpuTime{});
  const double share = core::ratio(gc, cpu.process).value_or(0);
  if (wall < settled_run || share < model::notable_gc_share || core::ratio(gc, wall) < least_cpus) return std::nullopt;
  Found found{"GC used {gc_cpu_ns}, {gc_share} of the process's CPU time.",
              {{"gc_cpu_ns", gc.ns()}, {"gc_share", share}}};
  if (has_a_reason(run) || has_finding(run, pause_share)) found.remedy = "The findings above have the reason.";
  if (run.findings.empty()) advise_fewer_collections(run, found);
  return found;
}

}  // namespace

constinit const FindingKind gc_cpu_share{
    .code = "gc_cpu_share",
    .title = "Most CPU time goes to garbage collection",
    .found_when = "GC took half of the CPU time, and a tenth of a CPU, in a run of 30 s or more.",
    .order = 210,
    .find = find_cpu_share,
    .remedy = "A larger heap means fewer collections, and so does allocating less.",
    .weight = [](const model::Run&) { return FindingKind::Weight::symptom; },
    .culprit = FindingKind::Culprit::allocator,
    .needs = FindingKind::Needs::a_watched_process,
};

}  // namespace gcmeter::analysis::findings
