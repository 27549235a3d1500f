#include "analysis/events/worst_stops.hpp"

#include <algorithm>

#include "analysis/events/pause_breakdown.hpp"

namespace gcmeter::analysis {
namespace {

constexpr std::size_t most_in_a_cycle = 200;

std::optional<std::string> text_of(model::Name name) {
  return name ? std::optional{*name} : std::nullopt;
}

std::optional<WallTime> start_of(std::optional<WallTime> end, WallTime duration, WallTime shift) {
  return end ? std::optional{std::max(*end - duration + shift, WallTime{})} : std::nullopt;
}

void copy_rows(const model::PhasesEvent& tree, std::vector<model::PhaseRow>& rows) {
  rows.assign(tree.rows.begin(), tree.rows.end());
}

std::pair<WallTime, std::int64_t> rank_of(const RawStop& stop) {
  return {stop.place.from_focus, -stop.event.stopped.ns()};
}

}  // namespace

bool WorstStops::swap_in(RawStop& stop) {
  const auto is_asked_for = [&](const RawPause& pause) { return pause.event.gc_id == gc_id_; };
  if (gc_id_ && of_cycle_.size() < most_in_a_cycle && std::ranges::any_of(stop.pauses, is_asked_for))
    of_cycle_.push_back(stop);
  if (worst_.size() == model::worst_stops_kept && rank_of(stop) >= rank_of(worst_.back())) return true;
  worst_.insert(std::ranges::upper_bound(worst_, rank_of(stop), {}, rank_of), stop);
  if (worst_.size() <= model::worst_stops_kept) return false;
  stop = std::move(worst_.back());
  worst_.pop_back();
  return true;
}

void WorstStops::add_concurrent(const model::PhasesEvent& tree, std::optional<WallTime> end) {
  if (tree.source != model::RowSource::tables) {
    if (concurrent_.size() < most_in_a_cycle) copy_rows(tree, concurrent_.emplace_back(RawPhase{end, {}}).rows);
    return;
  }
  const model::PhaseRow& root = tree.from_root().front();
  for (RawPhase& known : concurrent_) {
    const model::PhaseRow& line = model::PhasesEvent{.rows = known.rows}.from_root().front();
    if (!model::is_same_phase(*line.name, line.net.value_or(WallTime{}), *root.name, root.net.value_or(WallTime{})))
      continue;
    return copy_rows(tree, known.rows);
  }
}

void WorstStops::add(const model::PhasesEvent& tree, std::optional<WallTime> end) {
  if (tree.from_root().front().kind == Kind::concurrent) {
    if (gc_id_ && tree.gc_id == gc_id_) add_concurrent(tree, end);
    return;
  }
  for (std::vector<RawStop>* stops : {&worst_, &of_cycle_}) {
    for (RawStop& stop : *stops) {
      for (RawPause& pause : stop.pauses) pause.take(tree);
    }
  }
}

bool WorstStops::may_keep(const RawPause& pause) const {
  if (worst_.size() < model::worst_stops_kept || (gc_id_ && pause.event.gc_id == gc_id_)) return true;
  const RawStop& last = worst_.back();
  // The pause may be only a part of its stop.
  return pause.place.from_focus < last.place.from_focus || pause.event.duration.ns() >= last.event.stopped.ns() / 2;
}

model::Stop WorstStops::stop_of(const RawStop& raw, const model::Run& run, WallTime shift, Meanings& meanings) {
  model::Stop stop{text_of(raw.event.operation), start_of(raw.place.end, raw.event.stopped, shift), raw.event.stopped,
                   raw.event.reach};
  stop.leeway = raw.event.leeway;
  stop.times = times_of(raw, meanings);
  if (raw.event.late_thread) stop.late_thread = *raw.event.late_thread;
  if (raw.event.scheduling) stop.scheduling = *raw.event.scheduling;
  stop.at = raw.place.start.in_run;
  if (raw.place.start.epoch >= 0)
    stop.time = std::chrono::system_clock::time_point{std::chrono::nanoseconds{raw.place.start.epoch.value_or(0)}};
  for (const RawPause& pause : raw.pauses) {
    const model::PauseEvent& event = pause.event;
    stop.pauses.push_back({event.gc_id, event.duration, text_of(event.name), text_of(event.trigger),
                           text_of(event.failure), event.cpu, breakdown_of({.rows = pause.rows}, run.phases),
                           event.logging, meanings.of(event.trigger).motive, event.is_full});
  }
  return stop;
}

void WorstStops::finish(model::Run& run, WallTime shift, Meanings& meanings) const {
  for (const RawStop& raw : worst_) run.worst_stops.push_back(stop_of(raw, run, shift, meanings));
  if (of_cycle_.empty() && concurrent_.empty()) return;
  model::Cycle& cycle = run.cycle.emplace();
  for (const RawStop& raw : of_cycle_) cycle.stops.push_back(stop_of(raw, run, shift, meanings));
  for (const RawPhase& raw : concurrent_) {
    const model::PhasesEvent tree{.rows = raw.rows};
    const model::PhaseRow& root = tree.from_root().front();
    const WallTime duration = root.net.value_or(WallTime{});
    cycle.concurrent.push_back(
        {*root.name, start_of(raw.end, duration, shift), duration, breakdown_of(tree, run.phases)});
  }
}

}  // namespace gcmeter::analysis
