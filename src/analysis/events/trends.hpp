#pragma once

#include <optional>

#include "analysis/events/pool_figures.hpp"
#include "model/events.hpp"
#include "model/trends.hpp"

namespace gcmeter::analysis {

/// Gathers what findings need of a run that no single stop shows, and its live set.
class TrendWatch {
 public:
  void add_collection(model::Name trigger) { ++trends_.of(motive_of(trigger)).collections; }
  void add(const model::PauseEvent& pause, std::optional<WallTime> end);
  void add(const model::HeapEvent& heap, const PoolWatch::Pools& pools, std::optional<WallTime> end);
  /// A concurrent cycle has swept the old generation.
  void add_sweep();
  /// The next heap event does not go on from the last.
  void interrupt() { last_after_.reset(); }

  /// With positions moved by `shift`.
  model::Trends finish(WallTime shift);
  /// Nothing if no collection of the whole heap came late enough in the run to show it.
  static std::optional<std::int64_t> live_set(const model::Trends& trends);

 private:
  using Streak = model::Trends::Streak;

  model::Motive motive_of(model::Name trigger);
  void add_full(const model::HeapEvent& heap, const PoolWatch::Pools& pools);
  void add_classes_and_regions(const PoolWatch::Pools& pools, std::optional<WallTime> end);
  /// Whether the collection left little but the live set.
  bool settles(const model::HeapEvent& heap);

  model::Trends trends_;
  Streak streak_;
  model::Series<model::HeapPoint> all_{256};
  model::Series<model::HeapPoint> whole_{256};
  model::Series<model::HeapPoint> metaspace_{256};
  model::Name last_trigger_ = nullptr;
  model::Motive last_motive_ = model::Motive::heap;
  std::optional<std::int64_t> last_after_;
  std::optional<std::int64_t> last_humongous_;
  std::optional<std::int64_t> last_metaspace_;
  std::optional<std::int64_t> capacity_at_last_full_;
  std::optional<int> collections_until_settled_;
};

}  // namespace gcmeter::analysis
