#pragma once

#include <optional>

#include "model/profile.hpp"

namespace gcmeter::analysis {

/// The readings of one run's memory: the one that is shown, how each use grew, and the timeline.
class MemoryHistory {
 public:
  /// In order of time.
  void add(WallTime at, model::Memory reading);
  /// Shows the last of the best readings, and not that near the peak.
  void show_the_last() { shows_the_last_ = true; }
  /// The readings are taken to hold until the run's end. Positions are moved by `shift`.
  void finish(model::Run& run, WallTime shift);

 private:
  static constexpr std::size_t most_points = 400;

  model::Series<model::MemoryPoint> points_{most_points};
  std::optional<model::MemoryPoint> first_;  ///< Of each use, its first reading.
  model::MemoryPoint last_;
  std::optional<model::Memory> shown_;
  std::int64_t peak_ = 0;
  bool shows_the_last_ = false;
};

}  // namespace gcmeter::analysis
