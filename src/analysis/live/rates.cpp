#include "analysis/live/rates.hpp"

#include <algorithm>

#include "model/sums.hpp"

namespace gcmeter::analysis {
namespace {

using model::LiveProcess;

constexpr std::size_t history_kept = 60;

LiveProcess at_its_start() {
  return {.cpu = {.gc = CpuTime{}},
          .pauses = model::Pauses{.total = WallTime{}},
          .safepoints = model::Safepoints{.stopped = WallTime{}}};
}

void add_rates(model::Load& load, const LiveProcess& before) {
  const LiveProcess& now = *load.process;
  const auto rate = [span = now.age - before.age]<class T>(std::optional<T> from, std::optional<T> to) {
    const auto used = rise(from, to);
    return used ? core::ratio(*used, span) : std::nullopt;
  };
  load.cpu = rate(std::optional{before.cpu.process}, std::optional{now.cpu.process});
  load.gc_cpu = rate(before.cpu.gc, now.cpu.gc);
  // A library host's counters move in steps, so a short interval can get more than its part.
  if (load.gc_cpu && load.cpu && *load.cpu > 0) load.gc_share = std::min(*load.gc_cpu / *load.cpu, 1.0);
  if (now.pauses && before.pauses) load.paused = rate(before.pauses->total, now.pauses->total);
  if (now.safepoints && before.safepoints) load.stopped = rate(before.safepoints->stopped, now.safepoints->stopped);
  if (model::traits_of(now.subject.runtime).is_jvm)
    load.run_queue = rate(model::gc_run_queue(before.cpu), model::gc_run_queue(now.cpu));
  load.throttled = rate(before.throttled, now.throttled);
  for (model::Load::Group& group : load.groups) {
    const auto same = std::ranges::find(before.cpu.groups, group.totals->name, &model::CpuGroup::name);
    const model::CpuGroup earlier =
        same == before.cpu.groups.end() ? model::CpuGroup{.run_queue = WorkerTime{}} : *same;
    group.cpu = rate(std::optional{earlier.cpu}, std::optional{group.totals->cpu});
    group.run_queue = rate(earlier.run_queue, group.totals->run_queue);
  }
}

}  // namespace

std::vector<model::Load> Rates::next(const model::Host& host, WallTime elapsed) {
  std::vector<model::Load> loads;
  std::map<std::int64_t, Before> remembered;
  for (const LiveProcess* process : host.processes) {
    model::Load& load = loads.emplace_back(model::Load{.process = process});
    for (const model::CpuGroup& group : process->cpu.groups) load.groups.push_back({&group});
    if (const auto before = by_serial_.find(process->serial); before != by_serial_.end()) {
      add_rates(load, before->second.totals);
      load.recent_gc_cpu = std::move(before->second.recent_gc_cpu);
    } else if (process->age <= elapsed) {
      add_rates(load, at_its_start());
    }
    if (load.gc_cpu) load.recent_gc_cpu.push_back(*load.gc_cpu);
    if (load.recent_gc_cpu.size() > history_kept) load.recent_gc_cpu.erase(load.recent_gc_cpu.begin());
    remembered[process->serial] = {*process, load.recent_gc_cpu};
  }
  by_serial_ = std::move(remembered);
  return loads;
}

}  // namespace gcmeter::analysis
