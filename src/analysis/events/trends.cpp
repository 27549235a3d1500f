#include "analysis/events/trends.hpp"

#include <algorithm>
#include <numeric>

#include "model/sums.hpp"

namespace gcmeter::analysis {
namespace {

constexpr std::int64_t fewest_phantoms = 2;
/// Looking at the referent of a reference is a miss of the processor's caches.
constexpr std::int64_t least_ns_for_a_reference = 100;

const std::optional<model::Sizes>& sizes_of(const PoolWatch::Pools& pools, model::Pool pool) {
  return pools.at(static_cast<std::size_t>(pool));
}

void count_phantoms(const model::CollectionDetail& detail, model::Trends& trends) {
  if (!detail.phantoms_freed) return;
  ++trends.counted_phantoms;
  if (*detail.phantoms_freed >= fewest_phantoms) ++trends.freed_phantoms;
}

}  // namespace

void TrendWatch::add(const model::PauseEvent& pause, model::Motive motive, bool starts_cycle,
                     std::optional<WallTime> end) {
  trends_.of(motive).pauses.add(pause.duration);
  const bool is_pinned = pause.failure != nullptr && *pause.failure == model::pinned_failure;
  const bool wants_room = is_for_room(motive) || motive == model::Motive::gc_locker;
  last_failed_ = pause.failure != nullptr && !is_pinned && wants_room;
  if (is_pinned) trends_.pinned.add(pause.duration);
  if (last_failed_) trends_.failures.add(pause.duration);
  if (starts_cycle && !last_failed_) cycles_.begin_cycle(motive, end);
  if (pause.ends_marking) cycles_.end_cycle(end);
  cycles_.add(pause, motive, last_failed_ || (pause.is_full && wants_room));
  if (pause.references * least_ns_for_a_reference > pause.duration.ns() / 4) {
    trends_.many_references.add(pause.duration);
    trends_.references_found += static_cast<double>(pause.references);
  }
  if (pause.cpu) trends_.most_workers = std::max(trends_.most_workers, pause.cpu->workers.value_or(0));
  if (pause.ends_marking) {
    if (collections_until_settled_ != 2) ++trends_.markings;
    // Whether mixed collections follow shows only in the collection after the next.
    collections_until_settled_ = 2;
  }
  if (!pause.is_full) {
    if (!end) streak_ = {};
    return;
  }
  trends_.of(motive).fulls.add(pause.duration);
  if (!is_for_room(motive)) return;
  const auto start = end ? std::optional{*end - pause.duration} : std::nullopt;
  if (start && streak_.end && *start - *streak_.end > pause.duration) streak_ = {};
  streak_ = {streak_.count + 1, streak_.paused + pause.duration, streak_.count == 0 ? start : streak_.start, end};
  if (streak_.count > trends_.longest_streak.count) trends_.longest_streak = streak_;
}

void TrendWatch::add_sweep(std::optional<WallTime> end) {
  cycles_.end_cycle(end);
  ++trends_.markings;
  collections_until_settled_ = 1;
}

bool TrendWatch::settles(const model::HeapEvent& heap) {
  // A collection that failed leaves the young generation behind, garbage and all.
  if (!collections_until_settled_ || heap.is_mixed || last_failed_ || --*collections_until_settled_ > 0)
    return heap.is_full;
  collections_until_settled_.reset();
  return true;
}

void TrendWatch::add_full(const model::HeapEvent& heap, const PoolWatch::Pools& pools) {
  model::Trends::Fulls& fulls = trends_.fulls;
  ++fulls.measured;
  fulls.left += static_cast<double>(heap.after);
  if (const auto& old = sizes_of(pools, model::Pool::old); old && old->capacity > 0)
    fulls.old_left += static_cast<double>(old->after) / static_cast<double>(old->capacity.value_or(1));
  const std::int64_t before = capacity_at_last_full_.value_or(fulls.first_capacity.value_or(0));
  if (heap.capacity > before + (before / 10)) fulls.while_growing.add(heap.paused);
  capacity_at_last_full_ = std::max(capacity_at_last_full_, heap.capacity);
}

void TrendWatch::add_young(const model::HeapEvent& heap, const PoolWatch::Pools& pools, std::int64_t last_after) {
  model::Trends::YoungFlow& young = trends_.young;
  const auto allocated = static_cast<double>(heap.before - last_after);
  ++young.collections;
  if (heap.capacity && 6 * allocated <= static_cast<double>(*heap.capacity - last_after)) ++young.with_small_eden;
  young.allocated += allocated;
  young.allocated_squares += allocated * allocated;
  // The change of the whole heap also has what a concurrent cycle freed since the last collection.
  const auto& old = sizes_of(pools, model::Pool::old);
  young.promoted += static_cast<double>(old ? old->after - old->before : heap.after - last_after);
  young.survived += static_cast<double>(sizes_of(pools, model::Pool::survivor).value_or(model::Sizes{}).after);
  young.left += static_cast<double>(heap.after);
  young.capacity += static_cast<double>(heap.capacity.value_or(heap.before));
}

void TrendWatch::add_classes_and_regions(const PoolWatch::Pools& pools, std::optional<WallTime> end) {
  if (const auto& regions = sizes_of(pools, model::Pool::humongous)) {
    if (last_humongous_ && regions->before > *last_humongous_)
      trends_.humongous_unit = std::gcd(trends_.humongous_unit, regions->before - *last_humongous_);
    last_humongous_ = regions->after;
  }
  const auto& classes = sizes_of(pools, model::Pool::metaspace);
  if (!classes) return;
  // Concurrent collectors unload classes between two readings.
  const std::int64_t freed = std::max(classes->before, last_metaspace_.value_or(0)) - classes->after;
  trends_.most_metaspace_freed = std::max(trends_.most_metaspace_freed, freed);
  last_metaspace_ = classes->after;
  if (end) metaspace_.add({*end, classes->before, classes->after, classes->capacity});
}

void TrendWatch::add(const model::HeapEvent& heap, model::Motive motive, const PoolWatch::Pools& pools,
                     std::optional<WallTime> end) {
  if (!heap.collects) return;
  fill(trends_.fulls.first_capacity, heap.capacity);
  if (heap.is_full && is_for_room(motive)) add_full(heap, pools);
  if (!heap.whole && last_after_ && heap.before > *last_after_ && motive == model::Motive::heap)
    add_young(heap, pools, *last_after_);
  if (const model::Trends::YoungFlow& young = trends_.young;
      last_after_ &&
      2 * static_cast<double>(heap.before - *last_after_) * static_cast<double>(young.collections) < young.allocated)
    trends_.of(motive).early += heap.paused;
  last_after_ = heap.after;
  add_classes_and_regions(pools, end);

  if (heap.detail && motive == model::Motive::program) count_phantoms(*heap.detail, trends_);

  const bool counted = heap.detail != nullptr && heap.whole && heap.detail->live;
  const bool is_settled = settles(heap) || counted;
  if (heap.is_full) collections_until_settled_.reset();
  cycles_.add(heap, pools, is_settled);
  if (heap.is_full || counted) trends_.last_surely_live_end = end;
  if (is_settled || (heap.whole && !heap.is_mixed)) {
    live_.add_whole(counted ? heap.detail->live.value_or(0) : heap.after, heap.gc_id);
  } else {
    live_.add_partial(heap.after);
  }
  if (!end) return;
  all_.add({*end, heap.before, heap.after});
  if (heap.whole || is_settled) whole_.add({*end, heap.before, heap.after, heap.capacity});
  if (is_settled) trends_.last_settled_end = end;
}

model::Trends TrendWatch::finish(WallTime shift) {
  for (auto* at : {&trends_.longest_streak.start, &trends_.longest_streak.end, &trends_.last_settled_end,
                   &trends_.last_surely_live_end})
    *at = sum(*at, std::optional{shift});
  cycles_.finish(trends_);
  trends_.after_any = all_.take(shift);
  trends_.after_whole = whole_.take(shift);
  trends_.metaspace = metaspace_.take(shift);
  return std::move(trends_);
}

}  // namespace gcmeter::analysis
