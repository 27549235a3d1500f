#pragma once

#include <optional>

#include "analysis/events/cycle_watch.hpp"
#include "analysis/events/live_set.hpp"
#include "analysis/events/pool_figures.hpp"
#include "model/events.hpp"
#include "model/trends.hpp"

namespace gcmeter::analysis {

/// Gathers what findings need of a run that no single stop shows, and its live set.
class TrendWatch {
 public:
  /// Each takes the motive of the event's trigger.
  void add_collection(model::Motive motive) { ++trends_.of(motive).collections; }
  void add(const model::PauseEvent& pause, model::Motive motive, bool starts_cycle, std::optional<WallTime> end);
  void add(const model::HeapEvent& heap, model::Motive motive, const PoolWatch::Pools& pools,
           std::optional<WallTime> end);
  /// A concurrent cycle has swept the old generation.
  void add_sweep(std::optional<WallTime> end);
  /// The next heap event does not go on from the last.
  void interrupt() { last_after_.reset(); }

  /// With positions moved by `shift`.
  model::Trends finish(WallTime shift);
  std::optional<std::int64_t> live_set() const { return live_.bound(); }

 private:
  using Streak = model::Trends::Streak;

  void add_full(const model::HeapEvent& heap, const PoolWatch::Pools& pools);
  void add_young(const model::HeapEvent& heap, const PoolWatch::Pools& pools, std::int64_t last_after);
  void add_classes_and_regions(const PoolWatch::Pools& pools, std::optional<WallTime> end);
  /// Whether the collection left little but the live set.
  bool settles(const model::HeapEvent& heap);

  model::Trends trends_;
  Streak streak_;
  model::Series<model::HeapPoint> all_{256};
  model::Series<model::HeapPoint> whole_{256};
  model::Series<model::HeapPoint> metaspace_{256};
  LiveSet live_;
  CycleWatch cycles_;
  bool last_failed_ = false;
  std::optional<std::int64_t> last_after_;
  std::optional<std::int64_t> last_humongous_;
  std::optional<std::int64_t> last_metaspace_;
  std::optional<std::int64_t> capacity_at_last_full_;
  std::optional<int> collections_until_settled_;
};

}  // namespace gcmeter::analysis
