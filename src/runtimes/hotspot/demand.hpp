#pragma once

#include <optional>
#include <vector>

#include "model/profile.hpp"

namespace gcmeter::runtimes::hotspot {

/// What a run asked of its heap, and what the collector took for it. Sizes are in bytes, and times in nanoseconds.
struct Demand {
  /// The time from one point of the timeline to the next.
  struct Stretch {
    WallTime end{};
    double allocated = 0;
    double left = 0;  ///< By the collections in it.
    double capacity = 0;
  };

  /// Nothing without two collections that have times and sizes.
  static std::optional<Demand> of(const model::Run& run);

  std::vector<Stretch> stretches{};
  double wall = 0;
  double capacity = 0;        ///< The most.
  bool has_one_size = false;  ///< The heap neither grew nor shrank much.
  double live = 0;            ///< An upper bound.
  bool shows_live = false;    ///< Otherwise that bound is all that young collections left.
  bool is_growing = false;    ///< At the end of the run.
  double promoted = 0;
  double late_promotion = 0;  ///< For each nanosecond of the second half, when a start is over.
  double in_a_cycle = 0;      ///< What the application would allocate in a concurrent one, if nothing held it back.
  bool has_stalls = false;
  WallTime busiest_from{};
  WallTime busiest_to{};
  double busiest_factor = 1;  ///< Its rate of allocation, against the mean.

  double collections = 0;  ///< Without the full ones for want of room.
  double fulls = 0;
  double for_each_pause = 0;    ///< What a collection costs however little has piled up.
  double for_lasting_data = 0;  ///< The rest of the ordinary pauses: it copies what would survive in any heap.
  double for_old = 0;           ///< Mixed collections, and the pauses of marking.
  double for_fulls = 0;
  double for_others = 0;  ///< The stops that have nothing to do with room.
  double longest_partial = 0;
};

}  // namespace gcmeter::runtimes::hotspot
