#include "analysis/live/sample_history.hpp"

#include <algorithm>

#include "core/groups.hpp"
#include "model/sums.hpp"
#include "runtimes/thread_groups.hpp"

namespace gcmeter::analysis {
namespace {

namespace groups = core::groups;
using model::ActivitySample;

constexpr std::size_t most_cpu_points = 2000;
constexpr std::size_t most_activity_samples = 16384;

std::int64_t activity_of(const ActivitySample& sample) {
  return (sample.vm.cpu + sample.pool.cpu).ns() + (sample.vm.run_queue + sample.pool.run_queue).ns();
}

/// Samples are running totals, so dropping one loses no time. Those around the busiest intervals stay, for their stops.
void drop_quieter_half(std::vector<ActivitySample>& samples) {
  std::vector<std::pair<std::int64_t, std::size_t>> by_activity;
  for (std::size_t i = 1; i + 1 < samples.size(); ++i) {
    const std::int64_t span = std::max<std::int64_t>((samples[i + 1].to - samples[i - 1].to).ns() / 1'000'000, 1);
    by_activity.emplace_back((activity_of(samples[i + 1]) - activity_of(samples[i - 1])) / span, i);
  }
  std::ranges::sort(by_activity);
  std::vector<bool> dropped(samples.size());
  for (std::size_t i = 0; i < by_activity.size() / 2; ++i) dropped[by_activity[i].second] = true;
  std::size_t kept = 0;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (!dropped[i]) samples[kept++] = samples[i];
  }
  samples.resize(kept);
}

/// Samples go by names alone. The run's groups leave out application threads that have the names of the JVM's.
bool agrees_with(const model::History& history, const model::Cpu& cpu) {
  const std::vector<CpuTime>& last = history.cpu.back().groups;
  for (std::size_t i = 1; i < last.size(); ++i) {
    const auto group = std::ranges::find(cpu.groups, history.groups[i], &model::CpuGroup::name);
    const CpuTime known = group == cpu.groups.end() ? CpuTime{} : group->cpu;
    if (std::abs((last[i] - known).ns()) > 5'000'000 + (known.ns() / 100)) return false;
  }
  return true;
}

/// The process's own time is first in the samples. Here the remainder comes last, as in the run's groups.
void add_cpu_timeline(const model::History& history, const std::vector<std::string>& names, model::Timeline& timeline) {
  timeline.cpu_groups = names;
  for (const model::CpuPoint& sample : history.cpu) {
    model::CpuPoint point{sample.at};
    CpuTime rest = sample.groups.front();
    for (std::size_t i = 0; i + 1 < names.size(); ++i) {
      const auto column =
          static_cast<std::size_t>(std::ranges::find(history.groups, names[i]) - history.groups.begin());
      rest = rest - point.groups.emplace_back(column < sample.groups.size() ? sample.groups[column] : CpuTime{});
    }
    point.groups.push_back(std::max(rest, CpuTime{}));
    timeline.cpu.push_back(std::move(point));
  }
  // Clocks are not read at one instant, and a new thread's time moves with its name.
  for (std::size_t i = timeline.cpu.size(); i-- > 1;) {
    std::ranges::transform(timeline.cpu[i - 1].groups, timeline.cpu[i].groups, timeline.cpu[i - 1].groups.begin(),
                           std::ranges::min);
  }
}

std::optional<model::Scheduling> scheduling_around(const model::Stop& stop, const model::MeasuredRun& run) {
  const std::vector<ActivitySample>& samples = run.evidence.activity.samples;
  if (!stop.start) return std::nullopt;
  const WallTime error = run.evidence.activity.join_error;
  const auto later = std::ranges::upper_bound(samples, *stop.start - error, {}, &ActivitySample::to);
  const auto after = std::ranges::lower_bound(samples, *stop.start + stop.stopped + error, {}, &ActivitySample::from);
  if (later == samples.begin() || after == samples.end()) return std::nullopt;
  const ActivitySample& before = *std::prev(later);

  model::Scheduling seen = scheduling_between(before, *after, stop.paused(), run.subject.collector);
  seen.shared = std::ranges::any_of(run.worst_stops, [&](const model::Stop& other) {
    return &other != &stop && other.stopped.ns() > stop.stopped.ns() / 2 && other.start && *other.start < after->to &&
           *other.start + other.stopped > before.from;
  });
  if (!run.evidence.activity.has_run_queue) seen.run_queue.reset();
  return seen;
}

}  // namespace

ActivitySample activity_in(std::span<const model::KindUsage> kinds, std::span<const model::GroupRule> rules) {
  ActivitySample activity;
  for (const model::KindUsage& kind : kinds) {
    const std::string_view group = runtimes::group_of_kind(kind.kind, rules);
    const bool in_pool = group == groups::gc_parallel_workers || group == groups::gc_workers;
    if (!in_pool && group != groups::vm) continue;
    ActivitySample::Threads& threads = in_pool ? activity.pool : activity.vm;
    threads = {threads.cpu + kind.cpu, threads.run_queue + kind.run_queue};
    if (in_pool) activity.pool_size += kind.live_threads;
  }
  return activity;
}

model::Scheduling scheduling_between(const ActivitySample& before, const ActivitySample& after, WallTime paused,
                                     std::optional<model::Collector> collector) {
  model::Scheduling seen{.window = after.to - before.from, .throttled = rise(before.throttled, after.throttled)};
  ActivitySample::Threads used{after.vm.cpu - before.vm.cpu, after.vm.run_queue - before.vm.run_queue};
  if (!model::traits_of(collector).is_concurrent || paused.ns() >= seen.window.ns() / 4) {
    used = {used.cpu + after.pool.cpu - before.pool.cpu, used.run_queue + after.pool.run_queue - before.pool.run_queue};
    seen.workers = after.pool_size;
  }
  seen.cpu = std::max(used.cpu, CpuTime{});
  seen.run_queue = std::max(used.run_queue, WorkerTime{});
  return seen;
}

void SampleHistory::add_cpu(model::CpuPoint point) {
  std::vector<model::CpuPoint>& points = history_.cpu;
  // The last point is always the latest sample.
  if (points.size() >= 2 && points.back().at - points[points.size() - 2].at < spacing_) points.pop_back();
  points.push_back(std::move(point));
  if (points.size() < most_cpu_points) return;
  model::halve(points);
  spacing_ = WallTime::from_ns(points.back().at.ns() / std::ssize(points));
}

void SampleHistory::add_activity(const ActivitySample& sample) {
  history_.activity.push_back(sample);
  if (history_.activity.size() == most_activity_samples) drop_quieter_half(history_.activity);
}

void SampleHistory::add(WallTime from, WallTime to, CpuTime process, std::span<const model::KindUsage> kinds,
                        std::optional<WorkerTime> throttled) {
  model::CpuPoint point{to, {process}};
  ActivitySample activity = activity_in(kinds, rules_);
  activity.from = from;
  activity.to = to;
  activity.throttled = throttled;
  for (const model::KindUsage& kind : kinds) {
    const std::string_view group = runtimes::group_of_kind(kind.kind, rules_);
    const auto column = static_cast<std::size_t>(std::ranges::find(history_.groups, group) - history_.groups.begin());
    if (column == history_.groups.size()) history_.groups.emplace_back(group);
    point.groups.resize(history_.groups.size());
    point.groups[column] += kind.cpu;
  }
  add_cpu(std::move(point));
  add_activity(activity);
}

void add_history(const model::Observation& observation, model::MeasuredRun& run) {
  const model::History& history = observation.history;
  if (history.cpu.size() < 2 || !run.cpu) return;
  std::vector<std::string> names{std::string{groups::unattributed}};
  const auto is_sampled = [&](const model::CpuGroup& group) {
    return groups::is_remainder(group.name) || std::ranges::count(history.groups, group.name) > 0;
  };
  if (agrees_with(history, *run.cpu) && std::ranges::all_of(run.cpu->groups, is_sampled)) {
    names.clear();
    for (const model::CpuGroup& group : run.cpu->groups) names.push_back(group.name);
    if (run.cpu->gc) run.evidence.activity = {history.activity, !observation.coarse_clock};
  }
  add_cpu_timeline(history, names, run.timeline.emplace());
}

void join_activity(model::MeasuredRun& run) {
  if (run.evidence.activity.samples.empty()) return;
  for (model::Stop& stop : run.worst_stops) stop.scheduling = scheduling_around(stop, run);
}

}  // namespace gcmeter::analysis
