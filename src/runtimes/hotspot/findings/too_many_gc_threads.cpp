#include <cmath>

#include "runtimes/hotspot/sizing.hpp"

namespace gcmeter::runtimes::hotspot {
namespace {

std::optional<Found> find_too_many_gc_threads(const Case& c) {
  const std::int64_t workers =
      c.trends.most_workers > 0 ? c.trends.most_workers : c.run.settings.parallel_workers.value_or(0);
  std::int64_t cpus = c.run.cpus.value_or(0);
  if (c.run.quota)
    cpus = std::clamp<std::int64_t>(std::llround(std::ceil(c.run.quota->cpus)), 1, std::max<std::int64_t>(cpus, 1));
  const Count all = all_pauses(c);
  if (cpus == 0 || workers < std::max(2 * cpus, cpus + 3) || !model::traits_of(c.run.subject.collector).has_workers ||
      c.run.subject.collector == model::Collector::zgc || all.count < 3 || !c.matters(all))
    return std::nullopt;
  Found found{
      "Pauses used {workers} workers on {cpus} CPUs, so the workers waited for each other. The pauses took "
      "{paused_ns}.",
      {{"workers", workers}, {"cpus", cpus}, {"paused_ns", all.paused.ns()}},
      // With as many workers as CPUs, none would wait for a CPU in the middle of its work while the others idle.
      c.account.by_part[Part::idle_workers].total + c.account.by_part[Part::kernel].total};
  found.is_shown_by = [](const model::Stop& stop) { return !stop.pauses.empty(); };
  found.options = {"-XX:ParallelGCThreads=" + std::to_string(cpus)};
  // The JVM refuses more concurrent workers than parallel ones.
  if (c.run.settings.concurrent_workers > cpus)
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
    .cause = "The JVM counted more CPUs than it may use, or an option asks for more.",
    .usual_cure = "Lower `-XX:ParallelGCThreads`.",
    .find = find_too_many_gc_threads,
    .remedy = "Use one worker for each CPU that the process really gets.",
    .replaces = {&cpu_starved, &worker_imbalance, &kernel_time},
};

}  // namespace gcmeter::runtimes::hotspot
