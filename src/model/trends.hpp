#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "model/costs.hpp"
#include "model/detail.hpp"
#include "model/stop.hpp"
#include "model/timeline.hpp"

namespace gcmeter::model {

/// What findings need of a run that no single stop shows.
struct Trends {
  /// Full collections for want of room, with gaps shorter than themselves.
  struct Streak {
    std::int64_t count = 0;
    WallTime paused{};
    std::optional<WallTime> start{};
    std::optional<WallTime> end{};
  };
  struct Count {
    std::int64_t count = 0;
    WallTime paused{};
    WallTime longest{};

    void add(WallTime pause) { *this = *this + Count{1, pause, pause}; }
    Count operator+(const Count& other) const {
      return {count + other.count, paused + other.paused, std::max(longest, other.longest)};
    }
  };
  struct ByMotive {
    std::int64_t collections = 0;
    Count pauses{};
    Count fulls{};
    WallTime early{};  ///< The pauses of collections that came after less than half of the usual allocation.
  };
  /// Sums of bytes are floating-point, so that no input can overflow them.
  struct YoungFlow {
    std::int64_t collections = 0;
    std::int64_t with_small_eden = 0;  ///< Those that came after a sixth or less of the heap's free room.
    double allocated = 0;
    double allocated_squares = 0;  ///< To tell whether eden kept one size.
    double promoted = 0;
    double survived = 0;  ///< What stayed in the young generation.
    double left = 0;      ///< In the whole heap.
    double capacity = 0;

    double mean(double sum) const { return collections > 0 ? sum / static_cast<double>(collections) : 0; }
  };
  /// Why a collector that marks beside the application ran out of room.
  enum class Shortage : std::uint8_t {
    fragmented,    ///< More was free than was asked for.
    garbage_left,  ///< The last cycle left garbage that a full collection then freed.
    late_start,    ///< The cycle began far above the live set, or had not begun.
    outrun,        ///< The cycle began as early as it could.
    burst,         ///< No cycle was due, so the young generation's survivors filled the heap at once.
    unknown,
  };
  /// The times that it ran out for one reason. The levels are shares of the old generation, summed over those times.
  struct Shortages {
    std::int64_t times = 0;
    Count pauses{};
    double in_use = 0;  ///< When it ran out.
    double at_start = 0;
    double after_cycle = 0;
    double live = 0;
  };
  /// Concurrent cycles between which the old generation neither grew nor shrank.
  struct FutileCycles {
    std::int64_t count = 0;
    WallTime time{};
    double in_use = 0;  ///< As a share of the old generation, summed over them.
  };
  /// Full collections for want of room.
  struct Fulls {
    std::int64_t measured = 0;
    double left = 0;      ///< Summed over them.
    double old_left = 0;  ///< As a share of the old generation, summed over those that show it.
    Count while_growing{};
    std::optional<std::int64_t> first_capacity{};
  };

  const ByMotive& of(Motive motive) const { return by_motive.at(static_cast<std::size_t>(motive)); }
  ByMotive& of(Motive motive) { return by_motive.at(static_cast<std::size_t>(motive)); }

  std::array<ByMotive, static_cast<std::size_t>(Motive::timer) + 1> by_motive{};
  Streak longest_streak{};
  Count failures{};  ///< For want of room.
  Count pinned{};
  std::int64_t markings = 0;
  Each<Shortage, Shortages> shortages{};
  FutileCycles futile{};
  Count many_references{};      ///< The pauses that found so many references that those must have filled them.
  double references_found = 0;  ///< In those.
  YoungFlow young{};
  Fulls fulls{};

  std::vector<HeapPoint> after_any{};
  std::vector<HeapPoint> after_whole{};            ///< Of collections that took in the old generation.
  std::optional<WallTime> last_settled_end{};      ///< Of one that left little but the live set.
  std::optional<WallTime> last_surely_live_end{};  ///< Of a full collection, or one that counted what was alive.
  std::vector<HeapPoint> metaspace{};
  std::int64_t most_metaspace_freed = 0;  ///< By one collection.

  std::int64_t humongous_unit = 0;  ///< The bytes that divide each growth of that pool.
  std::int64_t most_workers = 0;
  /// Of the collections that the program asked for: how many counted phantom references, and how many freed some.
  std::int64_t counted_phantoms = 0;
  std::int64_t freed_phantoms = 0;
  bool code_cache_filled = false;
};

}  // namespace gcmeter::model
