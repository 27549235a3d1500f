#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include "gcmeter/cycle.hpp"

/// What waits in memory for the next flush. Times are nanoseconds on the monotonic clock.
namespace gcmeter::detail {

using Cause = std::array<char, 64>;

struct PhaseEvent {
  std::optional<std::uint64_t> cycle_id;
  std::size_t phase;
  std::int64_t began;
  std::int64_t net_began;
  std::int64_t net;
  std::optional<std::int64_t> gross;
  bool whole_heap = false;  ///< These two are set only for an outermost pause.
  Cause cause{};
};

struct WorkerEvent {
  std::uint64_t cycle_id;
  std::size_t row;
  std::uint32_t worker;
  std::int64_t began;
  WorkerFigures figures;
};

struct CycleEvent {
  std::uint64_t cycle_id;
  std::size_t collector;
  std::int64_t began;
  std::int64_t duration;
  std::int64_t paused;
  std::int64_t longest_pause;
  Cause cause;
};

struct HeapEvent {
  std::uint64_t cycle_id;
  std::int64_t began;
  std::int64_t ended;
  HeapUse use;
};

struct MemoryEvent {
  std::uint64_t cycle_id;
  std::int64_t ended;
  bool whole_heap;
  CycleMemory memory;
};

inline constexpr std::size_t pool_kinds = 5;

struct PoolEvent {
  std::uint64_t cycle_id;
  std::int64_t ended;
  std::size_t pool;
  PoolUse use;
};

struct StallEvent {
  std::int64_t began;
  std::int64_t duration;
};

using Event =
    std::variant<std::monostate, StallEvent, PhaseEvent, WorkerEvent, CycleEvent, HeapEvent, MemoryEvent, PoolEvent>;

/// A bounded queue for many writers and one reader. Nobody waits: a writer drops what does not fit, and the reader
/// stops at an event whose writer has not finished it.
class EventQueue {
 public:
  /// With no capacity it ignores events.
  explicit EventQueue(std::size_t capacity) : cells_(capacity) {}

  /// The position of the first of `count` places, each of which the caller must `fill`. All or none are granted.
  std::optional<std::uint64_t> reserve(std::size_t count) {
    if (cells_.empty()) return std::nullopt;
    for (std::uint64_t end = reserved_; end + count <= taken_ + cells_.size();) {
      if (reserved_.compare_exchange_weak(end, end + count)) return end;
    }
    count_dropped(count);
    return std::nullopt;
  }

  void fill(std::uint64_t position, const Event& event) {
    Cell& cell = cells_[position % cells_.size()];
    cell.event = event;
    cell.filled.store(position + 1, std::memory_order_release);
  }

  void push(const Event& event) {
    if (const auto position = reserve(1)) fill(*position, event);
  }

  /// Hands over the events that were there at the call.
  template <class Take>
  void drain(const Take& take) {
    for (std::uint64_t position = taken_, end = reserved_; position < end; taken_ = ++position) {
      const Cell& cell = cells_[position % cells_.size()];
      if (cell.filled.load(std::memory_order_acquire) != position + 1) return;
      take(cell.event);
    }
  }

  void count_dropped(std::size_t events) { dropped_ += static_cast<std::int64_t>(events); }
  std::int64_t dropped() const { return dropped_; }

 private:
  struct Cell {
    std::atomic<std::uint64_t> filled = 0;
    Event event;
  };

  std::vector<Cell> cells_;
  std::atomic<std::uint64_t> reserved_ = 0;
  std::atomic<std::uint64_t> taken_ = 0;
  std::atomic<std::int64_t> dropped_ = 0;
};

}  // namespace gcmeter::detail
