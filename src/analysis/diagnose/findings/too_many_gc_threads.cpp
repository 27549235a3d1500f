#include <cmath>

#include "analysis/diagnose/collections.hpp"
#include "analysis/diagnose/finding_kind.hpp"

namespace gcmeter::analysis::findings {
namespace {

std::optional<Found> find_too_many_gc_threads(model::Run& run) {
  const std::int64_t workers =
      run.trends.most_workers > 0 ? run.trends.most_workers : run.settings.parallel_workers.value_or(0);
  std::int64_t cpus = run.cpus.value_or(0);
  if (run.quota)
    cpus = std::clamp<std::int64_t>(std::llround(std::ceil(run.quota->cpus)), 1, std::max<std::int64_t>(cpus, 1));
  const Count all = all_pauses(run);
  if (cpus == 0 || workers < std::max(2 * cpus, cpus + 3) || !model::traits_of(run.subject.collector).has_workers ||
      run.subject.collector == model::Collector::zgc || all.count < 3 || !matters(run, all))
    return std::nullopt;
  Found found{
      "Pauses used {workers} workers on {cpus} CPUs, so the workers waited for each other. The pauses took "
      "{paused_ns}.",
      {{"workers", workers}, {"cpus", cpus}, {"paused_ns", all.paused.ns()}},
      all.paused};
  found.is_shown_by = [](const model::Stop& stop) { return !stop.pauses.empty(); };
  found.options = {"-XX:ParallelGCThreads=" + std::to_string(cpus)};
  // The JVM refuses more concurrent workers than parallel ones.
  if (run.settings.concurrent_workers > cpus)
    found.options.push_back("-XX:ConcGCThreads=" + std::to_string((cpus + 3) / 4));
  return found;
}

}  // namespace

constinit const FindingKind too_many_gc_threads{
    .code = "too_many_gc_threads",
    .title = "GC has more threads than CPUs",
    .found_when =
        "Pauses that matter used twice as many workers as the process has CPUs, and at least three more. A cgroup's "
        "CPU limit counts.",
    .order = 75,
    .find = find_too_many_gc_threads,
    .remedy = "Use one worker for each CPU that the process really gets.",
};

}  // namespace gcmeter::analysis::findings
