#include "analysis/events/trends.hpp"

#include "model/sums.hpp"
#include "runtimes/hotspot/triggers.hpp"

namespace gcmeter::analysis {

void TrendWatch::add(const model::PauseEvent& pause, std::optional<WallTime> end) {
  if (!pause.is_full) {
    if (!end) streak_ = {};
    return;
  }
  last_full_end_ = end;
  if (pause.trigger && runtimes::hotspot::is_requested(*pause.trigger)) return;
  const auto start = end ? std::optional{*end - pause.duration} : std::nullopt;
  if (start && streak_.end && *start - *streak_.end > pause.duration) streak_ = {};
  streak_ = {streak_.count + 1, streak_.paused + pause.duration, streak_.count == 0 ? start : streak_.start, end};
  if (streak_.count > longest_streak_.count) longest_streak_ = streak_;
}

void TrendWatch::add(const model::HeapEvent& heap, std::optional<WallTime> end) {
  if (!end || !heap.collects) return;
  all_.add({*end, heap.before, heap.after});
  if (heap.whole) whole_.add({*end, heap.before, heap.after, heap.capacity});
}

model::Trends TrendWatch::finish(WallTime shift) {
  const auto shifted = [shift](std::optional<WallTime> at) { return sum(at, std::optional{shift}); };
  return {{longest_streak_.count, longest_streak_.paused, shifted(longest_streak_.start), shifted(longest_streak_.end)},
          all_.take(shift),
          whole_.take(shift),
          shifted(last_full_end_)};
}

}  // namespace gcmeter::analysis
