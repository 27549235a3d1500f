#pragma once

#include <cstdint>
#include <optional>

#include "model/events.hpp"

namespace gcmeter::analysis {

/// Gathers what findings need of a run that no single stop shows.
class TrendWatch {
 public:
  void add(const model::PauseEvent& pause, std::optional<WallTime> end);
  void add(const model::HeapEvent& heap, std::optional<WallTime> end);
  /// With positions moved by `shift`.
  model::Trends finish(WallTime shift);

 private:
  using Streak = model::Trends::Streak;

  Streak streak_;
  Streak longest_streak_;
  model::Series<model::HeapPoint> all_{256};
  model::Series<model::HeapPoint> whole_{256};
  std::optional<WallTime> last_full_end_;
};

}  // namespace gcmeter::analysis
