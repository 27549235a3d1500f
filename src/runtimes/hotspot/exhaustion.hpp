#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "model/events.hpp"
#include "runtimes/hotspot/advice.hpp"

namespace gcmeter::runtimes::hotspot {

/// Finds the first sign that a JVM threw OutOfMemoryError. Only ZGC and Metaspace log that, so for the others it is
/// inferred from the collections that they make as a last resort. docs/reference/causes.md has the rules.
class Exhaustion {
 public:
  /// A pause comes before its heap sizes, and those before its safepoint.
  void add(const model::PauseEvent& pause, std::optional<WallTime> end);
  void add(const model::HeapEvent& heap);
  void add_safepoint(WallTime stopped);
  void add_logged(model::MemoryArea area, std::optional<WallTime> at);

  std::optional<model::OutOfMemory> finish(const Jvm& jvm, WallTime shift) const;

 private:
  using Evidence = model::OutOfMemory::Evidence;
  using Sign = std::optional<model::OutOfMemory>;
  struct Pause {
    model::PauseEvent event;
    std::optional<WallTime> end;
    std::optional<WallTime> since_last;  ///< From the end of the pause before it.
  };
  /// Fruitless collections in a row. If most of the heap is then freed, the program has dropped its data.
  struct Streak {
    std::int64_t length = 0;
    Sign sign;
  };

  void note(Sign& sign, Evidence evidence) const;
  void look_for_second_full(const Pause& pause, const model::HeapEvent& heap);
  void extend(Streak& streak, bool is_fruitless, std::int64_t fewest, const model::HeapEvent& heap) const;

  std::optional<Pause> pause_;  ///< Until its sizes have come.
  std::optional<WallTime> last_end_;
  std::vector<model::PauseEvent> chain_;  ///< The latest pauses since the last safepoint.
  std::int64_t close_in_a_row_ = 0;
  Sign in_this_safepoint_;
  WallTime paused_for_it_;
  bool has_safepoints_ = false;

  Sign logged_;
  Sign two_in_a_safepoint_;
  Sign two_in_a_row_;
  Sign two_in_a_row_on_g1_;
  Sign full_while_half_empty_;
  Sign request_too_large_;
  Streak failed_cycles_;
  Streak overloads_;
};

}  // namespace gcmeter::runtimes::hotspot
