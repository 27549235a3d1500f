#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "gcmeter/detail/worker_table.hpp"
#include "gcmeter/phases.hpp"

/// A scope measures from its creation until `end()` or its destruction. None allocates, locks, does I/O or waits. Each
/// object belongs to one thread at a time, and must not outlive its meter. One made by default does nothing.
namespace gcmeter {

namespace detail {
struct CycleStore;

struct OpenPhase {
  Recorder* recorder = nullptr;
  CycleStore* store = nullptr;  ///< Null outside a cycle.
  std::uint64_t cycle = 0;
  std::uint64_t epoch = 0;
  PhaseId phase{};
  std::int64_t began = 0;
  std::int64_t stopped = 0;   ///< 0 until it is marked.
  std::int64_t resuming = 0;  ///< The same.
};
struct OpenStall {
  Recorder* recorder = nullptr;
  std::uint64_t epoch = 0;
  std::int64_t began = 0;
};
struct OpenOperation {
  Recorder* recorder = nullptr;
  std::int64_t thread = 0;
};
struct OpenMembership {
  Recorder* recorder = nullptr;
  std::uint32_t slot = 0;
  std::uint64_t ticket = 0;
};
struct OpenCycle {
  Recorder* recorder = nullptr;
  CycleStore* store = nullptr;
  WorkerTable* table = nullptr;
  std::uint64_t cycle = 0;
};
void close(const OpenPhase& open) noexcept;
void close(const OpenStall& open) noexcept;
void close(const OpenOperation& open) noexcept;
void close(const OpenMembership& open) noexcept;
void close(const OpenCycle& open) noexcept;

/// Closes what it holds once.
template <class Open>
class Scope {
 public:
  Scope() = default;
  explicit Scope(const Open& open) noexcept : open_{open} {}
  Scope(Scope&& other) noexcept : open_{std::exchange(other.open_, {})} {}
  GCMETER_LOCAL Scope& operator=(Scope&& other) noexcept {
    if (this != &other) {
      end();
      open_ = std::exchange(other.open_, {});
    }
    return *this;
  }
  GCMETER_LOCAL ~Scope() { end(); }

  GCMETER_LOCAL void end() noexcept {
    if (open_.recorder != nullptr) close(std::exchange(open_, {}));
  }
  /// Whether it is measuring.
  explicit operator bool() const noexcept { return open_.recorder != nullptr; }

 protected:
  Open& open() noexcept { return open_; }
  const Open& open() const noexcept { return open_; }

 private:
  Open open_{};
};
}  // namespace detail

/// One entry into a phase. For a pause that has gross and net time, begin before stopping the application, end after
/// resuming it, and mark the net part.
class [[nodiscard]] PhaseScope : public detail::Scope<detail::OpenPhase> {
 public:
  using Scope::Scope;

  void world_stopped() noexcept {
    if (*this) open().stopped = detail::monotonic_ns();
  }
  void world_resuming() noexcept {
    if (*this) open().resuming = detail::monotonic_ns();
  }
};

/// An application thread's wait for memory.
class [[nodiscard]] Stall : public detail::Scope<detail::OpenStall> {
  using Scope::Scope;
};

/// Charges the CPU time of the thread that made it to GC, and must end on that thread. It adds nothing inside another
/// one, or on a thread of a GC group.
class [[nodiscard]] GcOperation : public detail::Scope<detail::OpenOperation> {
  using Scope::Scope;
};

/// Keeps a thread in a group. Any thread may end it, and it ends by itself when its thread exits.
class [[nodiscard]] Membership : public detail::Scope<detail::OpenMembership> {
  using Scope::Scope;
};

/// One worker's entry into a part. The time of a scope nested in it, for the same worker and phase, is not its own.
/// It may be moved to another thread, as a task is.
class [[nodiscard]] WorkerScope {
 public:
  WorkerScope() = default;
  GCMETER_LOCAL WorkerScope(WorkerScope&& other) noexcept { *this = std::move(other); }
  GCMETER_LOCAL WorkerScope& operator=(WorkerScope&& other) noexcept {
    if (this == &other) return *this;
    end();
    table_ = other.table_;
    slot_ = std::exchange(other.slot_, nullptr);
    all_parts_ = other.all_parts_;
    cycle_ = other.cycle_;
    began_ = other.began_;
    items_ = other.items_;
    return *this;
  }
  GCMETER_LOCAL ~WorkerScope() { end(); }

  /// Adds to the work items: objects, cards, frames.
  void count(std::uint64_t items) noexcept { items_ += items; }

  GCMETER_LOCAL void end() noexcept {
    if (slot_ == nullptr) return;
    detail::WorkerSlot& slot = *std::exchange(slot_, nullptr);
    const std::uint64_t all_parts = all_parts_->ticks.get();
    std::uint64_t own = detail::read_ticks(table_->cycle_counter) - all_parts - began_;
    if (table_->cycle.load(std::memory_order_relaxed) != cycle_) [[unlikely]]
      return;
    // The counters of two cores may differ by a few ticks.
    if (static_cast<std::int64_t>(own) < 0) own = 0;
    all_parts_->ticks.set(all_parts + own);
    slot.ticks.set((slot.ticks.get() & ~detail::unfinished) + own);
    if (items_ != 0) slot.items.set(slot.items.get() + items_);
  }

 private:
  friend class Cycle;

  GCMETER_LOCAL WorkerScope(const detail::OpenCycle& cycle, PhaseId phase_id, PartId part_id,
                            std::uint32_t worker) noexcept
      : table_{cycle.table}, cycle_{cycle.cycle}, items_{part_id == termination_part ? 1U : 0U} {
    if (table_ == nullptr || table_->cycle.load(std::memory_order_relaxed) != cycle_) return;
    const auto phase = static_cast<std::size_t>(phase_id);
    const auto part = static_cast<std::size_t>(part_id);
    const bool in_range = phase < table_->phases && part < table_->parts && worker < table_->workers;
    const std::uint32_t place = in_range ? table_->places[(phase * table_->parts) + part] : 0;
    if (place == 0) [[unlikely]] {
      detail::misuse(*table_->recorder, "a worker id is not below max_workers, or the phase has no such part");
      return;
    }
    detail::WorkerSlot* own_slots = table_->slots + (std::size_t{worker} * table_->stride);
    all_parts_ = own_slots + phase;
    slot_ = own_slots + (place / 2);
    const bool first = slot_->cycle.get() != cycle_;
    if (!first && place % 2 == 0) [[unlikely]] {
      detail::misuse(*table_->recorder, "a worker entered a part twice, and it is not cumulative");
    }
    const std::uint64_t now = detail::read_ticks(table_->cycle_counter);
    // On a clock that stands still while nested scopes run.
    began_ = now - all_parts_->ticks.get();
    if (first) {
      slot_->cycle.set(cycle_);
      slot_->first_start.set(now);
      slot_->ticks.set(detail::unfinished);
      slot_->items.set(0);
    }
  }

  const detail::WorkerTable* table_ = nullptr;
  detail::WorkerSlot* slot_ = nullptr;
  detail::WorkerSlot* all_parts_ = nullptr;
  std::uint64_t cycle_ = 0;
  std::uint64_t began_ = 0;
  std::uint64_t items_ = 0;
};

}  // namespace gcmeter
