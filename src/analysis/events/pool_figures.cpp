#include "analysis/events/pool_figures.hpp"

#include <algorithm>
#include <cmath>

namespace gcmeter::analysis {
namespace {

auto& entry_of(auto& pools, model::Pool pool) {
  return pools.at(static_cast<std::size_t>(pool));
}

}  // namespace

PoolWatch::Pools PoolWatch::completed(const model::HeapEvent& heap) const {
  Pools pools = heap.detail->pools;
  auto& eden = entry_of(pools, model::Pool::eden);
  auto& survivor = entry_of(pools, model::Pool::survivor);
  const std::optional<model::Sizes>& young = heap.detail->young;
  if (young && !eden) {
    // Survivors change only in collections. A young one empties eden, and a full one the survivors.
    const auto& last = entry_of(pools_, model::Pool::survivor);
    const std::int64_t survived = std::min(last ? last->after_last.value_or(0) : 0, young->before);
    eden = {young->before - survived, heap.is_full ? young->after : 0};
    survivor = {survived, heap.is_full ? 0 : young->after};
  }
  if (auto& old = entry_of(pools, model::Pool::old); !old && eden && survivor) {
    old = {std::max<std::int64_t>(heap.before - eden->before - survivor->before, 0),
           std::max<std::int64_t>(heap.after - eden->after - survivor->after, 0)};
    if (young && young->capacity && heap.capacity > young->capacity)
      old->capacity = heap.capacity.value_or(0) - *young->capacity;
  }
  return pools;
}

PoolWatch::Pools PoolWatch::add(const model::HeapEvent& heap) {
  if (!heap.detail || !heap.collects) return {};
  const Pools pools = completed(heap);
  for (std::size_t i = 0; i < pools.size(); ++i) {
    const std::optional<model::Sizes>& sizes = pools.at(i);
    if (!sizes) continue;
    auto& known = pools_.at(i);
    model::PoolFigures& pool = known ? *known : known.emplace(model::PoolFigures{static_cast<model::Pool>(i)});
    pool.before_max = std::max(pool.before_max.value_or(0), sizes->before);
    pool.after_max = std::max(pool.after_max.value_or(0), sizes->after);
    pool.after_last = sizes->after;
    pool.capacity = std::max(pool.capacity, sizes->capacity);
  }
  if (const auto threshold = heap.detail->tenuring_threshold) {
    threshold_sum_ += *threshold;
    ++thresholds_;
  }
  if (heap.detail->by_age[0] > 0) {
    ++age_tables_;
    for (std::size_t i = 0; i < by_age_.size(); ++i) by_age_.at(i) += static_cast<double>(heap.detail->by_age.at(i));
  }
  return pools;
}

void PoolWatch::finish(model::Heap& heap) const {
  for (const auto& pool : pools_) {
    if (pool) heap.pools.push_back(*pool);
  }
  for (std::size_t i = 0; i < by_age_.size(); ++i) {
    if (by_age_.at(i) > 0)
      heap.ages.push_back(
          {static_cast<std::int64_t>(i) + 1, std::llround(by_age_.at(i) / static_cast<double>(age_tables_))});
  }
  if (thresholds_ > 0) heap.tenuring_threshold = (threshold_sum_ + (thresholds_ / 2)) / thresholds_;
}

}  // namespace gcmeter::analysis
