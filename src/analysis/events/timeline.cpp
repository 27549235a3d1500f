#include "analysis/events/timeline.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace gcmeter::analysis {
namespace {

constexpr std::size_t most_pauses_in_a_window = 100'000;

void add_spike(model::Series<model::Spike>& series, std::optional<WallTime> end, WallTime duration) {
  if (end) series.add({*end, duration, 1, duration});
}

}  // namespace

model::PauseBin bin_of(WallTime duration) {
  const std::int64_t ns = std::max<std::int64_t>(duration.ns(), 0);
  const auto width =
      static_cast<std::int64_t>(std::max<std::uint64_t>(std::bit_floor(static_cast<std::uint64_t>(ns)) / 4, 1));
  const WallTime from = WallTime::from_ns(ns - (ns % width));
  return {from, from + WallTime::from_ns(width), 1};
}

void LongUtilisation::add_pause(WallTime start, WallTime end) {
  start = std::max(start, last_end_.value_or(start));
  if (end <= start) return;
  last_end_ = end;
  for (std::size_t i = 0; i < windows_.size(); ++i) {
    Window& window = windows_[i];
    window.overflowed |= window.pauses.size() == most_pauses_in_a_window;
    if (window.overflowed) continue;
    window.pauses.push_back({start, end});
    window.sum += end - start;
    const WallTime from = end - WallTime{std::chrono::milliseconds{window_ms[i]}};
    for (; window.pauses.size() > 1 && window.pauses.front().end <= from; window.pauses.pop_front())
      window.sum = window.sum - (window.pauses.front().end - window.pauses.front().start);
    window.most = std::max(window.most, window.sum - std::max(from - window.pauses.front().start, WallTime{}));
  }
}

std::vector<Utilisation> LongUtilisation::figures(WallTime wall) const {
  std::vector<Utilisation> figures;
  for (std::size_t i = 0; i < windows_.size(); ++i) {
    const WallTime length{std::chrono::milliseconds{window_ms[i]}};
    if (length > wall || windows_[i].overflowed) break;
    figures.push_back({length, std::clamp(1 - core::ratio(windows_[i].most, length).value_or(1), 0.0, 1.0)});
  }
  return figures;
}

void TimelineBuilder::add_pause(std::optional<WallTime> end, WallTime duration) {
  add_spike(pauses_, end, duration);
  const model::PauseBin own = bin_of(duration);
  const auto bin = std::ranges::lower_bound(histogram_, own.from, {}, &model::PauseBin::from);
  if (bin == histogram_.end() || bin->from != own.from) {
    histogram_.insert(bin, own);
  } else {
    ++bin->count;
  }
  std::int64_t limit_ns = 1'000'000;
  for (std::int64_t& count : long_pauses_) count += duration.ns() > (limit_ns *= 10) ? 1 : 0;
  if (end) paused_.add(*end - duration, *end, duration.seconds());
}

void TimelineBuilder::add_safepoint(std::optional<WallTime> end, WallTime duration) {
  add_spike(safepoints_, end, duration);
}

void TimelineBuilder::add_stall(std::optional<WallTime> end, WallTime duration) {
  add_spike(stalls_, end, duration);
}

void TimelineBuilder::add_gap(model::Gap gap) {
  gaps_.push_back(gap);
  if (gaps_.size() > 2 * most_gaps_) model::keep_longest(gaps_, most_gaps_);
}

void TimelineBuilder::add_heap(std::optional<WallTime> end, const model::HeapEvent& heap, const PoolWatch::Pools& pools,
                               std::optional<std::int64_t> allocated) {
  allocated_ = model::HeapPoint::plus(allocated_, allocated);
  if (const auto last = std::exchange(last_heap_end_, end); last && end && allocated)
    allocating_.add(*last, *end, static_cast<double>(*allocated));
  if (!end || !heap.collects) return;
  if (!heap.gc_id || heap.gc_id != collection_id_) settle_collection();
  const auto after = [&pools](model::Pool pool) {
    const auto& sizes = pools.at(static_cast<std::size_t>(pool));
    return sizes ? std::optional{sizes->after} : std::nullopt;
  };
  collection_ = {*end,
                 std::max(heap.before, collection_ ? collection_->before : 0),
                 heap.after,
                 heap.capacity,
                 after(model::Pool::old),
                 after(model::Pool::metaspace),
                 model::HeapPoint::plus(collection_ ? collection_->allocated : std::nullopt,
                                        std::exchange(allocated_, std::nullopt))};
  collection_id_ = heap.gc_id;
}

void TimelineBuilder::settle_collection() {
  if (collection_) heap_.add(*collection_);
  collection_.reset();
}

void TimelineBuilder::finish(model::Run& run, WallTime shift) {
  settle_collection();
  run.spread.histogram = std::move(histogram_);
  if (run.pauses && run.pauses->count) {
    run.pauses->over_10ms = long_pauses_[0];
    run.pauses->over_100ms = long_pauses_[1];
    run.pauses->over_1s = long_pauses_[2];
  }
  if (const auto from = paused_.from(shift); from && run.wall >= MostInAMinute::minute) {
    run.spread.worst_minute = {std::min(paused_.per_second(), 1.0), *from};
    if (run.heap && run.heap->allocation_rate) {
      run.spread.worst_minute->allocation_rate = std::llround(std::min(allocating_.per_second(), 1e18));
      run.spread.worst_minute->allocated_from = allocating_.from(shift);
    }
  }
  run.timeline = {pauses_.take(shift), safepoints_.take(shift), stalls_.take(shift), heap_.take(shift)};
  model::keep_longest(gaps_, most_gaps_);
  for (const model::Gap& gap : gaps_)
    run.timeline->gaps.push_back({std::max(gap.from + shift, WallTime{}), std::max(gap.to + shift, WallTime{})});
}

}  // namespace gcmeter::analysis
