#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "model/events.hpp"

namespace gcmeter::analysis {

/// The pools and the age table of a run.
class PoolWatch {
 public:
  using Pools = std::array<std::optional<model::Sizes>, model::pool_count>;

  /// Returns the pools of this collection, with those that follow from the others.
  Pools add(const model::HeapEvent& heap);
  void finish(model::Heap& heap) const;

 private:
  Pools completed(const model::HeapEvent& heap) const;

  std::array<std::optional<model::PoolFigures>, model::pool_count> pools_;
  std::array<double, model::CollectionDetail::oldest> by_age_{};
  std::int64_t age_tables_ = 0;
  std::int64_t threshold_sum_ = 0;
  std::int64_t thresholds_ = 0;
};

}  // namespace gcmeter::analysis
