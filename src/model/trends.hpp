#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "model/detail.hpp"
#include "model/timeline.hpp"

namespace gcmeter::model {

/// Why a collection ran, whatever its collector calls that.
enum class Motive : std::uint8_t {
  heap,
  humongous,
  program,  ///< It called System.gc().
  tool,
  metaspace,
  metaspace_last_resort,
  code_cache,
  gc_locker,
  timer,
};

/// Whether a larger heap would have put the collection off.
constexpr bool is_for_room(Motive motive) {
  return motive == Motive::heap || motive == Motive::humongous;
}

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

    void add(WallTime pause) { *this = {count + 1, paused + pause, std::max(longest, pause)}; }
  };
  struct ByMotive {
    std::int64_t collections = 0;
    Count pauses{};
    Count fulls{};
  };
  /// Sums of bytes are floating-point, so that no input can overflow them.
  struct YoungFlow {
    std::int64_t collections = 0;
    double allocated = 0;
    double promoted = 0;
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
  Count held_up_by_logging{};  ///< Its times are those of the writing.
  std::int64_t markings = 0;
  YoungFlow young{};
  Fulls fulls{};

  std::vector<HeapPoint> after_any{};
  std::vector<HeapPoint> after_whole{};            ///< Of collections that took in the old generation.
  std::optional<WallTime> last_settled_end{};      ///< Of one that left little but the live set.
  std::optional<std::int64_t> most_surely_live{};  ///< After a full collection, or as the collector counted it.
  std::optional<WallTime> last_surely_live_end{};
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
