#include "analysis/events/stop_list.hpp"

#include <algorithm>
#include <ranges>

#include "analysis/account/account.hpp"
#include "model/sums.hpp"

namespace gcmeter::analysis {
namespace {

/// No safepoint holds more.
constexpr std::size_t most_waiting = 8;
/// For the rounding of logged times.
constexpr WallTime slack{std::chrono::microseconds{20}};
/// A thread may be slow to log the line that stamps a safepoint's end.
constexpr WallTime lateness{std::chrono::seconds{1}};

}  // namespace

void StopList::record(const model::StopEvent& stop, const Placing& place, std::size_t pauses) {
  const std::optional<WallTime> end = place.end;
  if (pauses > 0 && end) {
    utilisation_.add_pause((*end - stop.stopped).ns(), end->ns());
    long_utilisation_.add_pause(*end - stop.stopped, *end);
  }
  if (pauses > 0 && !end) all_have_times_ = false;
  const auto last = waiting_.begin() + static_cast<std::ptrdiff_t>(pauses);
  newest_.event = stop;
  newest_.place = place;
  newest_.follows_a_pause = pauses_inside_ + pauses_outside_ > 0;
  newest_.pauses.assign(std::make_move_iterator(waiting_.begin()), std::make_move_iterator(last));
  waiting_.erase(waiting_.begin(), last);
  if (!kept_.swap_in(newest_)) return;
  if (!newest_.pauses.empty()) std::swap(newest_, uncharged_.at(next_uncharged_++ % uncharged_.size()));
  charge(newest_);
}

void StopList::charge(const RawStop& stop) {
  const model::StopTimes times = times_of(stop, meanings);
  analysis::charge(account_, times, split_stop(times, stop.event.scheduling.get()),
                   stop.event.operation ? std::string_view{*stop.event.operation} : "", long_stop_);
}

void StopList::add_phases(const model::PhasesEvent& tree, std::optional<WallTime> end) {
  const auto rows = tree.from_root();
  if (rows.empty()) return;
  if (rows.front().kind == Kind::pause) {
    const auto takes_it = [&tree](RawPause& pause) { return pause.take(tree); };
    if (std::ranges::any_of(waiting_ | std::views::reverse, takes_it)) return;
    for (RawStop& stop : uncharged_) std::ranges::for_each(stop.pauses, takes_it);
  }
  kept_.add(tree, end);
}

bool StopList::may_keep(std::int64_t gc_id) const {
  // A host of the library asks at the end of a cycle, when its pauses are in their stops.
  return waiting_.empty() || std::ranges::any_of(waiting_, [&](const RawPause& pause) {
           return pause.event.gc_id == gc_id && kept_.may_keep(pause);
         });
}

void StopList::settle_oldest() {
  Placing place = waiting_.front().place;
  if (!place.in_window) {
    waiting_.erase(waiting_.begin());
    return;
  }
  ++pauses_outside_;
  const model::PauseEvent& pause = waiting_.front().event;
  place.end = sum(place.end, std::optional{pause.overrun});
  *place.in_window += pause.overrun;
  record({.stopped = pause.duration + pause.overrun}, place, 1);
}

void StopList::add_pause(const model::PauseEvent& pause, const Placing& place) {
  if (waiting_.size() == most_waiting) settle_oldest();
  waiting_.push_back({pause, place});
}

void StopList::count(const model::StopEvent& stop, WallTime in_window, WallTime paused_in_window) {
  std::optional<WallTime> reach = stop.reach;
  if (reach && in_window < stop.stopped) reach = std::min(*reach, in_window - paused_in_window);
  if (!safepoints_) safepoints_ = {0, WallTime{}, WallTime{}, WallTime{}, WallTime{}};
  ++safepoints_->count;
  safepoints_->stopped = sum(safepoints_->stopped, std::optional{in_window});
  safepoints_->reach = sum(safepoints_->reach, reach);
  safepoints_->max_stopped = std::max(safepoints_->max_stopped, std::optional{stop.stopped});
  safepoints_->max_reach = safepoints_->reach ? std::max(safepoints_->max_reach, stop.reach) : std::nullopt;
}

void StopList::add_safepoint(const model::StopEvent& stop, const Placing& place) {
  WallTime paused;
  for (const RawPause& each : waiting_) paused += each.event.duration;
  const auto is_too_early = [&](const RawPause& each) {
    return each.place.end && place.end && *each.place.end + stop.stopped + lateness < *place.end;
  };
  while (!waiting_.empty() && (paused > stop.stopped + slack || is_too_early(waiting_.front()))) {
    paused = paused - waiting_.front().event.duration;
    settle_oldest();
  }

  shows_safepoints_ = true;
  std::optional<WallTime> paused_in_window;
  for (const RawPause& each : waiting_) {
    if (each.place.in_window) paused_in_window = paused_in_window.value_or(WallTime{}) + *each.place.in_window;
  }
  if (!place.in_window && !paused_in_window) return waiting_.clear();
  const WallTime least = std::min(paused_in_window.value_or(WallTime{}), stop.stopped);
  Placing counted = place;
  counted.in_window = std::max(place.in_window.value_or(least), least);
  count(stop, *counted.in_window, least);

  WallTime extra = std::max(stop.stopped - paused, WallTime{});
  for (const RawPause& each : waiting_) {
    Around& around = around_[{each.event.parent, each.event.name}];
    ++around.pauses;
    around.extra += std::exchange(extra, WallTime{});
  }
  pauses_inside_ += std::ssize(waiting_);
  record(stop, counted, waiting_.size());
}

void StopList::add_gross_times(std::vector<model::Phase>& phases) const {
  for (const auto& [names, around] : around_) {
    std::vector<std::string> path{*names.second};
    if (names.first) path.insert(path.begin(), *names.first);
    const auto phase = std::ranges::find(phases, path, &model::Phase::path);
    if (phase == phases.end() || phase->gross || phase->count != around.pauses) continue;
    phase->gross = sum(phase->total, std::optional{around.extra});
  }
}

bool StopList::finish(model::MeasuredRun& run, WallTime shift) {
  while (!waiting_.empty()) settle_oldest();
  // An input may start or end inside a safepoint.
  const bool complete = !safepoints_ || pauses_outside_ <= 2 + (pauses_inside_ / 100);
  if (complete) run.safepoints = safepoints_;
  if (!safepoints_ && shows_safepoints_ && pauses_outside_ == 0)
    run.safepoints = {0, WallTime{}, WallTime{}, WallTime{}, WallTime{}};
  if (all_have_times_ && pauses_inside_ + pauses_outside_ > 0) {
    run.spread.utilisation = utilisation_.figures();
    std::ranges::copy(long_utilisation_.figures(run.wall.value_or(WallTime{})),
                      std::back_inserter(run.spread.utilisation));
  }
  add_gross_times(run.phases);
  for (const RawStop& stop : uncharged_) charge(stop);
  run.evidence.account = std::move(account_);
  kept_.finish(run, shift, meanings);
  return complete;
}

}  // namespace gcmeter::analysis
