#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "analysis/events/pool_figures.hpp"
#include "analysis/events/worst_minute.hpp"
#include "model/events.hpp"

namespace gcmeter::analysis {

/// The bin of a histogram that holds this time, with a count of one. There are four to each power of two.
model::PauseBin bin_of(WallTime duration);

/// Minimum mutator utilisation for windows longer than those that the library has.
class LongUtilisation {
 public:
  /// In order of their ends.
  void add_pause(WallTime start, WallTime end);
  /// For the windows that fit into the run.
  std::vector<Utilisation> figures(WallTime wall) const;

 private:
  static constexpr std::array<std::int64_t, 6> window_ms{200, 500, 1000, 2000, 5000, 10'000};
  struct Pause {
    WallTime start;
    WallTime end;
  };
  struct Window {
    std::deque<Pause> pauses;
    WallTime sum;
    WallTime most;
    bool overflowed = false;
  };

  std::array<Window, window_ms.size()> windows_;
  std::optional<WallTime> last_end_;
};

/// The timeline, the histogram and the worst minute of a run.
class TimelineBuilder {
 public:
  explicit TimelineBuilder(std::size_t points)
      : most_gaps_{points}, pauses_{points}, safepoints_{points}, stalls_{points}, heap_{points} {}

  void add_pause(std::optional<WallTime> end, WallTime duration);
  void add_safepoint(std::optional<WallTime> end, WallTime duration);
  void add_stall(std::optional<WallTime> end, WallTime duration);
  void add_gap(model::Gap gap);
  void add_heap(std::optional<WallTime> end, const model::HeapEvent& heap, const PoolWatch::Pools& pools = {},
                std::optional<std::int64_t> allocated = {});
  void add_promoted(std::int64_t bytes) {
    if (collection_) collection_->promoted = model::HeapPoint::plus(collection_->promoted, bytes);
  }

  void finish(model::Run& run, WallTime shift);

 private:
  void settle_collection();

  std::size_t most_gaps_;
  std::vector<model::Gap> gaps_;
  model::Series<model::Spike> pauses_;
  model::Series<model::Spike> safepoints_;
  model::Series<model::Spike> stalls_;
  model::Series<model::HeapPoint> heap_;
  /// A concurrent cycle frees memory in several steps, which make one point.
  std::optional<model::HeapPoint> collection_;
  std::optional<std::int64_t> collection_id_;
  std::optional<std::int64_t> allocated_;  ///< Since the last point.
  std::vector<model::PauseBin> histogram_;
  std::array<std::int64_t, 3> long_pauses_{};  ///< Over 10 ms, 100 ms and 1 s.
  MostInAMinute paused_;
  MostInAMinute allocating_;
  std::optional<WallTime> last_heap_end_;
};

}  // namespace gcmeter::analysis
