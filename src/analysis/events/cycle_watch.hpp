#pragma once

#include <optional>

#include "analysis/events/pool_figures.hpp"
#include "model/events.hpp"
#include "model/trends.hpp"

namespace gcmeter::analysis {

/// Follows the concurrent cycles of the old generation, to tell why room ran out and whether the cycles freed anything.
///
/// A level is a share of the old generation, or of the heap where that generation may grow to all of it.
class CycleWatch {
 public:
  /// `motive` is that of the pause which starts it.
  void begin_cycle(model::Motive motive, std::optional<WallTime> at);
  void end_cycle(std::optional<WallTime> at);
  /// `ran_out` says that the pause failed or was a full collection, for want of room.
  void add(const model::PauseEvent& pause, model::Motive motive, bool ran_out);
  /// The sizes of the last pause. `is_settled` says that a cycle has freed all that it will.
  void add(const model::HeapEvent& heap, const PoolWatch::Pools& pools, bool is_settled);

  void finish(model::Trends& trends);

 private:
  /// The pauses in a row that found no room.
  struct Shortage {
    model::Trends::Count pauses{};
    bool is_for_a_large_object = false;
    bool had_room = false;
    bool began_in_a_mixed_pause = false;
    std::optional<double> in_use{};  ///< Before the first of them.
    std::optional<double> left{};    ///< By a full collection.
  };
  struct Cycle {
    std::optional<WallTime> start{};
    std::optional<WallTime> length{};  ///< Once it has ended.
    double level = 0;                  ///< At its start.
    double freed = 0;
    bool is_for_room = false;
    bool is_settled = false;
  };

  model::Trends::Shortage reason_for(const Shortage& shortage) const;
  void close_shortage();
  /// A full collection has taken the place of the latest cycle.
  void forget_cycle();

  model::Each<model::Trends::Shortage, model::Trends::Shortages> shortages_;
  model::Trends::FutileCycles futile_;
  std::optional<Shortage> shortage_;
  bool last_ran_out_ = false;
  std::optional<Cycle> cycle_;  ///< The latest since the last full collection.
  bool shows_cycles_ = false;
  bool shows_old_ = false;
  bool has_own_space_ = false;  ///< The old generation cannot grow to the whole heap.
  double level_ = 0;
  std::optional<double> after_cycle_;  ///< What the last cycle left, unless a full collection has followed.
  std::optional<double> live_;         ///< What the last cycle or full collection left.
};

}  // namespace gcmeter::analysis
