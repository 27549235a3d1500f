#include "analysis/live/running_totals.hpp"

#include <algorithm>
#include <utility>

#include "analysis/live/live_run.hpp"
#include "core/text.hpp"
#include "model/merge.hpp"
#include "runtimes/counters.hpp"
#include "runtimes/runtime.hpp"

namespace gcmeter::analysis {
namespace {

using model::CountersState;
using model::CpuGroup;

constexpr std::size_t most_groups = 64;
constexpr std::size_t most_recent_stops = 256;
constexpr WallTime recent{std::chrono::seconds{60}};

/// Raises `highest` to `value`, and `value` to `highest`.
template <class T>
void hold(std::optional<T>& value, std::optional<T>& highest) {
  if (value) value = highest = std::max(value, highest);
}

template <class T>
void hold(T& value, T& highest) {
  value = highest = std::max(value, highest);
}

CountersState state_of(const model::Observation& seen) {
  using enum model::CountersGap::Reason;
  if (seen.counters) return CountersState::read;
  if (seen.counters_gap.reason == no_permission) return CountersState::denied;
  return seen.counters_gap.reason == unreadable ? CountersState::damaged : CountersState::missing;
}

}  // namespace

std::string label_text(std::string_view text) {
  constexpr std::size_t longest = 256;
  return core::shorten(core::printable(text.substr(0, 8 * longest)), longest);
}

std::optional<RunningTotals> RunningTotals::begin(const model::Observation& first) {
  if (!runtimes::is_known_runtime(first) || !runtimes::runtime_of(first).has_started(first)) return std::nullopt;
  model::Run run = live_run(first, {});

  RunningTotals totals;
  model::Subject& subject = run.subject;
  subject.arguments.reset();
  subject.options.reset();
  subject.name = label_text(subject.name.value_or(""));
  if (subject.version) subject.version = label_text(*subject.version);
  for (auto* text : {&subject.host_name, &subject.host_version}) {
    if (*text) *text = label_text(**text);
  }
  totals.figures_ = {.pid = first.identity.pid, .subject = subject, .start_time = first.start_time};
  // A library host's notes are about a window of time, and these figures have none.
  if (model::traits_of(subject.runtime).is_jvm) totals.figures_.warnings = std::move(run.warnings);
  if (first.wall < recent) {
    totals.safepoints_before_ = model::Safepoints{.stopped = WallTime{}};
    totals.last_pause_end_ = WallTime{};
  }
  totals.update(first);
  return totals;
}

void RunningTotals::keep_cpu(model::Cpu cpu) {
  std::vector<CpuGroup> groups;
  for (CpuGroup& group : cpu.groups) {
    group.name = label_text(group.name);
    add_by_key(groups, group);
  }
  cpu.groups.clear();
  if (cpu.gc) cpu.gc = CpuTime{};
  for (CpuGroup& group : groups) {
    auto highest = std::ranges::find_if(
        groups_, [&](const CpuGroup& known) { return known.name == group.name && known.gc == group.gc; });
    if (highest == groups_.end() && groups_.size() == most_groups) continue;
    if (highest == groups_.end()) highest = groups_.insert(highest, group);
    hold(group.cpu, highest->cpu);
    hold(group.run_queue, highest->run_queue);
    if (group.gc && cpu.gc) *cpu.gc += group.cpu;
    cpu.groups.push_back(std::move(group));
  }
  hold(cpu.process, figures_.cpu.process);
  figures_.cpu = std::move(cpu);
}

void RunningTotals::keep_stops(const model::Run& run) {
  if (auto& pauses = figures_.pauses = run.pauses) {
    hold(pauses->count, pauses_.count);
    hold(pauses->total, pauses_.total);
  }
  if (auto& safepoints = figures_.safepoints = run.safepoints) {
    hold(safepoints->count, safepoints_.count);
    hold(safepoints->stopped, safepoints_.stopped);
    hold(safepoints->reach, safepoints_.reach);
  }
  if (auto& stalls = figures_.stalls = run.stalls) {
    hold(stalls->count, stalls_.count);
    hold(stalls->total, stalls_.total);
  }
}

/// The longest stop took at least the mean, and at least as long as each collector's last pause.
void RunningTotals::estimate_longest_stop(const model::Observation& seen) {
  std::optional<WallTime> at_least;
  const auto before = std::exchange(safepoints_before_, figures_.safepoints);
  if (const auto& now = figures_.safepoints; now && now->stopped && before && before->stopped) {
    // A stop is counted as it begins and timed as it ends, so one more may have a part in the time.
    at_least = WallTime::from_ns((*now->stopped - *before->stopped).ns() / (now->count - before->count + 1));
  }
  const auto known_end = std::exchange(last_pause_end_, std::nullopt);
  if (figures_.pauses && seen.counters) {
    last_pause_end_ = known_end.value_or(WallTime{});
    if (known_end && !at_least) at_least = WallTime{};
    for (const auto& [end, duration] : runtimes::last_pauses_in(*seen.counters)) {
      if (known_end && end > *known_end) at_least = std::max(at_least, std::optional{duration});
      last_pause_end_ = std::max(last_pause_end_, std::optional{end});
    }
  }

  std::erase_if(longest_stops_,
                [&](const Stop& stop) { return stop.seen_at + recent < seen.wall || stop.at_least <= at_least; });
  if (at_least && longest_stops_.size() < most_recent_stops) longest_stops_.push_back({seen.wall, *at_least});
  figures_.longest_stop_at_least = at_least ? std::optional{longest_stops_.front().at_least} : std::nullopt;
}

void RunningTotals::update(const model::Observation& seen) {
  const auto collector = figures_.subject.collector;
  model::Run run = runtimes::runtime_of(figures_.subject.runtime).measure_again(seen, figures_.subject);
  figures_.age = seen.wall;
  figures_.counters = state_of(seen);
  figures_.heap = seen.counters ? runtimes::heap_in(*seen.counters, collector) : model::HeapUse{};
  keep_cpu(std::move(run.cpu).value_or(model::Cpu{.process = seen.process_cpu}));
  keep_stops(run);
  figures_.cycle_kinds.clear();
  for (model::CycleKind& kind : run.cycle_kinds) {
    kind.name = label_text(kind.name);
    if (std::ranges::count(figures_.cycle_kinds, kind.name, &model::CycleKind::name) == 0)
      figures_.cycle_kinds.push_back(kind);
  }
  estimate_longest_stop(seen);
}

}  // namespace gcmeter::analysis
