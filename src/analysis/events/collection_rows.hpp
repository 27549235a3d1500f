#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>

#include "analysis/events/pool_figures.hpp"
#include "model/collection_row.hpp"

namespace gcmeter::analysis {

/// Joins what several events tell of each pause and concurrent cycle of one run, in bounded memory.
class CollectionRows {
 public:
  /// Where an event is. `end` is its position in the run.
  struct When {
    model::Stamp stamp;
    std::optional<WallTime> end;
  };

  explicit CollectionRows(model::RowSink& sink) : sink_{sink}, run_{sink.begin_run()} {}

  void add(const model::PauseEvent& pause, const When& when);
  void add(const model::PhasesEvent& phases, const When& when);
  void add(const model::HeapEvent& heap, const PoolWatch::Pools& pools, const When& when);
  /// Returns the run's number in the sink.
  int finish();

 private:
  struct OpenCycle {
    model::CollectionRow row{.kind = Kind::concurrent};
    model::Name first_phase = nullptr;
    WallTime longest{};
  };
  struct EarlyHeap {
    std::optional<std::int64_t> gc_id;
    std::int64_t end;
    model::Sizes sizes;
    PoolWatch::Pools pools;
  };

  std::int64_t end_of(const When& when);
  OpenCycle& cycle(std::int64_t id);
  void settle_oldest_cycle();
  void settle_early_heap();

  model::RowSink& sink_;
  int run_;
  std::int64_t clock_ = 0;  ///< For a log with no stamps, which keeps its own order.
  std::deque<model::CollectionRow> pauses_;
  std::map<std::int64_t, OpenCycle> cycles_;
  std::int64_t unnumbered_cycle_ = INT64_MIN;
  bool has_numbered_cycles_ = false;
  std::optional<EarlyHeap> early_heap_;  ///< Its pause may be the next event.
};

}  // namespace gcmeter::analysis
