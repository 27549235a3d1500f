#pragma once

#include <cstdint>
#include <optional>

#include "model/events.hpp"

namespace gcmeter::analysis {

/// Heap after GC, and the rates of allocation and promotion between the first collection and the last.
class HeapFigures {
 public:
  /// Returns the bytes that were allocated since the last event, if that is known.
  std::optional<std::int64_t> add(const model::HeapEvent& heap, std::optional<WallTime> at);
  void add(model::Flow flow, std::int64_t bytes);
  /// The next event does not go on from the last.
  void interrupt() { last_.reset(); }

  /// Sizes from the start and end of a concurrent cycle hide what was allocated during it.
  std::optional<model::Heap> finish(bool spans_concurrent_work);

 private:
  struct Point {
    std::int64_t used;
    std::optional<WallTime> at;
  };

  void settle_collection();

  model::Heap heap_;
  /// A cycle may free memory in several steps, of which the last counts.
  std::optional<model::HeapEvent> collection_;
  std::optional<Point> last_;
  WallTime span_;
  // Sums of bytes are floating-point, so that no input can overflow them.
  double after_sum_ = 0;
  double grown_ = 0;
  double net_growth_ = 0;
  std::optional<double> reclaimed_;
  std::optional<double> promoted_;
  /// ZGC logs its flows before the line that ends their collection, and the others after.
  std::optional<double> pending_reclaimed_;
  std::optional<double> pending_promoted_;
  bool last_began_span_ = true;
};

}  // namespace gcmeter::analysis
