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

}  // namespace

bool RawPause::take(const model::PhasesEvent& tree) {
  const model::PhaseRow& root = tree.from_root().front();
  const WallTime time = root.net.value_or(WallTime{});
  if (event.gc_id != tree.gc_id || !event.name) return false;
  const bool is_own = tree.source == model::RowSource::tables
                          ? model::is_same_phase(*event.name, event.duration, *root.name, time)
                          : rows.empty() && event.name == root.name && event.duration == time;
  if (is_own) copy_rows(tree, rows);
  return is_own;
}

void WorstStops::add(const model::StopEvent& stop, const Placing& place, std::span<const RawPause> pauses) {
  const auto raw = [&] { return RawStop{stop, place, {pauses.begin(), pauses.end()}}; };
  const auto is_asked_for = [&](const RawPause& pause) { return pause.event.gc_id == gc_id_; };
  if (gc_id_ && of_cycle_.size() < most_in_a_cycle && std::ranges::any_of(pauses, is_asked_for))
    of_cycle_.push_back(raw());
  const auto rank_of = [](const RawStop& each) { return std::pair{each.place.from_focus, -each.event.stopped.ns()}; };
  const std::pair rank{place.from_focus, -stop.stopped.ns()};
  if (worst_.size() == model::worst_stops_kept && rank >= rank_of(worst_.back())) return;
  worst_.insert(std::ranges::upper_bound(worst_, rank, {}, rank_of), raw());
  if (worst_.size() > model::worst_stops_kept) worst_.pop_back();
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

bool WorstStops::has(std::int64_t gc_id) const {
  return gc_id == gc_id_ || std::ranges::any_of(worst_, [&](const RawStop& stop) {
           return std::ranges::any_of(stop.pauses, [&](const RawPause& pause) { return pause.event.gc_id == gc_id; });
         });
}

model::Stop WorstStops::stop_of(const RawStop& raw, const model::Run& run, WallTime shift) {
  model::Stop stop{text_of(raw.event.operation), start_of(raw.place.end, raw.event.stopped, shift), raw.event.stopped,
                   raw.event.reach};
  stop.leeway = raw.event.leeway;
  if (raw.event.late_thread) stop.late_thread = *raw.event.late_thread;
  if (raw.event.scheduling) stop.scheduling = *raw.event.scheduling;
  stop.at = raw.place.start.in_run;
  if (raw.place.start.epoch >= 0)
    stop.time = std::chrono::system_clock::time_point{std::chrono::nanoseconds{raw.place.start.epoch.value_or(0)}};
  for (const RawPause& pause : raw.pauses) {
    const model::PauseEvent& event = pause.event;
    stop.pauses.push_back({event.gc_id, event.duration, text_of(event.name), text_of(event.trigger),
                           text_of(event.failure), event.cpu, breakdown_of({.rows = pause.rows}, run.phases),
                           event.logging});
  }
  return stop;
}

void WorstStops::finish(model::Run& run, WallTime shift) const {
  for (const RawStop& raw : worst_) run.worst_stops.push_back(stop_of(raw, run, shift));
  if (of_cycle_.empty() && concurrent_.empty()) return;
  model::Cycle& cycle = run.cycle.emplace();
  for (const RawStop& raw : of_cycle_) cycle.stops.push_back(stop_of(raw, run, shift));
  for (const RawPhase& raw : concurrent_) {
    const model::PhasesEvent tree{.rows = raw.rows};
    const model::PhaseRow& root = tree.from_root().front();
    const WallTime duration = root.net.value_or(WallTime{});
    cycle.concurrent.push_back(
        {*root.name, start_of(raw.end, duration, shift), duration, breakdown_of(tree, run.phases)});
  }
}

}  // namespace gcmeter::analysis
