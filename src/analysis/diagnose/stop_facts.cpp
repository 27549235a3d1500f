#include "analysis/diagnose/stop_facts.hpp"

#include <algorithm>

namespace gcmeter::analysis {
namespace {

constexpr double cpu_rounding = 0.010;

std::optional<model::PauseCpu> cpu_of(const model::Stop& stop) {
  std::optional<model::PauseCpu> total;
  for (const model::Stop::Pause& pause : stop.pauses) {
    if (!pause.cpu && pause.duration.ns() > stop.paused().ns() / 20) return std::nullopt;
    if (!pause.cpu) continue;
    const model::PauseCpu before = total.value_or(model::PauseCpu{});
    total = {before.user + pause.cpu->user, before.system + pause.cpu->system,
             std::max(before.workers, pause.cpu->workers)};
  }
  return total;
}

std::optional<Teamwork> teamwork_of(const model::Stop& stop) {
  Teamwork team;
  for (const model::Stop::Pause& pause : stop.pauses) {
    for (const model::Step& step : pause.phases) {
      if (!step.workers || step.workers->nested) continue;
      team.workers = std::max(team.workers, step.workers->count);
      team.all += step.workers->sum;
      if (step.is_termination()) team.termination = team.termination.value_or(WorkerTime{}) + step.workers->sum;
    }
  }
  return team.workers > 0 ? std::optional{team} : std::nullopt;
}

}  // namespace

StopFacts::StopFacts(const model::Stop& of_stop, const model::Run& of_run)
    : stop{of_stop},
      run{of_run},
      runtime{runtimes::runtime_of(run.subject)},
      stopped{stop.stopped.seconds()},
      reach{stop.reach.value_or(WallTime{}).seconds()},
      paused{stop.paused().seconds()},
      rest{std::max(0.0, stopped - reach - paused)},
      pause_cpu{cpu_of(stop)},
      teamwork{teamwork_of(stop)} {
  if (!stop.pauses.empty()) longest_pause = &*std::ranges::max_element(stop.pauses, {}, &model::Stop::Pause::duration);
  if (pause_cpu) most_cpu = (pause_cpu->user + pause_cpu->system).seconds() + cpu_rounding;

  std::optional<std::int64_t> workers = pause_cpu ? pause_cpu->workers : std::nullopt;
  if (!workers && teamwork) workers = teamwork->workers;
  const std::optional<model::Scheduling> scheduling = stop.scheduling;
  if (!workers && scheduling) workers = std::max<std::int64_t>(scheduling->workers, 1);
  if (workers) parallelism = static_cast<double>(std::min<std::int64_t>(*workers, run.cpus.value_or(INT32_MAX)));

  if (!scheduling) return;
  const model::Scheduling& seen = *scheduling;
  if (seen.throttled) throttled = seen.throttled->seconds();
  if (!seen.run_queue) return;
  const double waited = seen.run_queue->seconds();
  wait_share = waited > 0 ? waited / (waited + seen.cpu.seconds()) : 0;
  lost_to_waiting = std::min(waited, *wait_share * stopped);
}

}  // namespace gcmeter::analysis
