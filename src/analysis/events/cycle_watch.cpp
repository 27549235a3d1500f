#include "analysis/events/cycle_watch.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace gcmeter::analysis {
namespace {

/// Of the old generation. With less between two levels, no option could put a threshold safely between them.
constexpr double wide_gap = 0.2;
/// G1 itself leaves 5% of the heap uncollected as not worth the work, and this is well below that.
constexpr double next_to_nothing = 0.02;

/// The bytes in use outside the young generation, and the room for them. Nothing if the pools are unknown.
std::optional<model::Sizes> tenured(const model::HeapEvent& heap, const PoolWatch::Pools& pools) {
  const auto& old = pools.at(static_cast<std::size_t>(model::Pool::old));
  if (!old) return std::nullopt;
  const model::Sizes large = pools.at(static_cast<std::size_t>(model::Pool::humongous)).value_or(model::Sizes{});
  return model::Sizes{old->before + large.before, old->after + large.after,
                      old->capacity ? old->capacity : heap.capacity};
}

}  // namespace

void CycleWatch::begin_cycle(model::Motive motive, std::optional<WallTime> at) {
  close_shortage();
  if (cycle_ && cycle_->length && cycle_->is_for_room && shows_old_ && cycle_->freed < next_to_nothing &&
      std::abs(level_ - cycle_->level) < next_to_nothing) {
    futile_ = {futile_.count + 1, futile_.time + *cycle_->length, futile_.in_use + level_};
  }
  shows_cycles_ = true;
  cycle_ = {.start = at, .level = level_, .is_for_room = motive == model::Motive::heap};
}

void CycleWatch::end_cycle(std::optional<WallTime> at) {
  if (cycle_ && cycle_->start && at) cycle_->length = std::max(*at - *cycle_->start, WallTime{});
}

void CycleWatch::add(const model::PauseEvent& pause, model::Motive motive, bool ran_out) {
  last_ran_out_ = ran_out;
  if (!ran_out) return;
  // A full collection ends a shortage, whatever follows it.
  if (shortage_ && shortage_->left && !pause.is_full) close_shortage();
  if (!shortage_) shortage_ = {.is_for_a_large_object = motive == model::Motive::humongous};
  shortage_->pauses.add(pause.duration);
}

void CycleWatch::add(const model::HeapEvent& heap, const PoolWatch::Pools& pools, bool is_settled) {
  if (!last_ran_out_) close_shortage();
  const auto known = tenured(heap, pools);
  const model::Sizes old = known.value_or(model::Sizes{heap.before, heap.after, heap.capacity});
  if (old.capacity.value_or(0) <= 0) return;
  const auto level_of = [&old](std::int64_t bytes) {
    return static_cast<double>(bytes) / static_cast<double>(old.capacity.value_or(1));
  };
  has_own_space_ = old.capacity < heap.capacity;
  if (shortage_ && !shortage_->in_use) {
    shortage_->in_use = level_of(old.before);
    shortage_->began_in_a_mixed_pause = heap.is_mixed;
    // Either one large object found no piece in a fifth of the heap, or all of the young generation would have fitted.
    const double free = 1 - level_of(old.before);
    shortage_->had_room = shortage_->is_for_a_large_object
                              ? heap.before <= heap.capacity.value_or(0) / 5 * 4
                              : has_own_space_ && free >= wide_gap / 2 && free > level_of(heap.before - old.before);
  }
  if (cycle_) cycle_->freed += std::max(level_ - level_of(std::min(old.before, old.after)), 0.0);
  shows_old_ = known.has_value();
  level_ = level_of(old.after);
  if (heap.is_full) {
    live_ = level_;
    if (!shortage_) return forget_cycle();
    shortage_->left = level_;
  } else if (is_settled) {
    live_ = after_cycle_ = level_;
    if (cycle_ && cycle_->length) cycle_->is_settled = true;
  }
}

model::Trends::Shortage CycleWatch::reason_for(const Shortage& shortage) const {
  using enum model::Trends::Shortage;
  if (shortage.had_room) return fragmented;
  if (!live_ || !shortage.in_use || !shows_cycles_) return unknown;
  // A sweep frees all the garbage that was marked. Only a collector that picks regions leaves some. If a mixed
  // pause itself had no room to copy into, taking more regions would only make it fail sooner.
  if (!has_own_space_ && after_cycle_ && shortage.left && *after_cycle_ - *shortage.left >= wide_gap)
    return shortage.began_in_a_mixed_pause ? outrun : garbage_left;
  const bool is_under_way = cycle_ && !cycle_->is_settled;
  if ((is_under_way ? cycle_->level : *shortage.in_use) - *live_ >= wide_gap) return late_start;
  return is_under_way ? outrun : burst;
}

void CycleWatch::close_shortage() {
  if (!shortage_) return;
  const Shortage shortage = *shortage_;
  shortage_.reset();
  model::Trends::Shortages& sums = shortages_[reason_for(shortage)];
  ++sums.times;
  sums.pauses = sums.pauses + shortage.pauses;
  sums.in_use += shortage.in_use.value_or(0);
  sums.at_start += cycle_ && !cycle_->is_settled ? cycle_->level : shortage.in_use.value_or(0);
  sums.after_cycle += after_cycle_.value_or(0);
  sums.live += live_.value_or(0);
  if (shortage.left) forget_cycle();
}

void CycleWatch::forget_cycle() {
  cycle_.reset();
  after_cycle_.reset();
}

void CycleWatch::finish(model::Trends& trends) {
  close_shortage();
  trends.shortages = shortages_;
  trends.futile = futile_;
}

}  // namespace gcmeter::analysis
