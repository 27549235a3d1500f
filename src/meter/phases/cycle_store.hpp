#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/phase_ledger.hpp"
#include "gcmeter/cycle.hpp"
#include "meter/events.hpp"
#include "meter/phases/layout.hpp"
#include "meter/phases/ticks.hpp"

namespace gcmeter::detail {

/// The data of one open cycle. It is reused, and only its constructor allocates.
struct CycleStore {
  struct PhaseSlot {
    std::atomic<std::int64_t> begun = 0;
    std::atomic<std::int64_t> ended = 0;
    std::atomic<std::int64_t> net_ns = 0;
    std::atomic<std::int64_t> gross_ns = 0;
    std::atomic<bool> without_gross = false;
  };

  CycleStore(Recorder& recorder, const Layout& layout, const Ticks& clock, std::uint32_t max_workers);

  void begin(std::uint64_t cycle_id, const CycleOptions& options);
  /// A time on the workers' clock.
  std::uint64_t ticks_at(std::int64_t ns) const {
    return began_ticks + static_cast<std::uint64_t>(ticks.from_ns(ns - began_ns));
  }
  std::uint64_t serial() const { return id + 1; }

  const WorkerSlot& slot(std::uint32_t worker, std::size_t row) const {
    return table.slots[(std::size_t{worker} * table.stride) + phases.size() + row];
  }
  /// Empty if the worker took no part.
  std::optional<WorkerFigures> figures(const WorkerSlot& slot) const {
    const std::uint64_t spent = slot.ticks.get();
    if (slot.cycle.get() != serial() || spent >= unfinished) return std::nullopt;
    return WorkerFigures{WallTime::from_ns(ticks.to_ns(static_cast<std::int64_t>(spent))),
                         static_cast<std::int64_t>(slot.items.get())};
  }

  /// Fills `rounds`. False if a scope is still open.
  bool sum_up();
  /// Adds one sample for each phase and part that ran. It follows `sum_up`.
  void record_in(core::PhaseLedger& ledger) const;

  WorkerTable table;
  const Ticks& ticks;
  std::vector<WorkerSlot> worker_slots;
  std::vector<PhaseSlot> phases;
  std::vector<core::WorkerRound> rounds;

  std::atomic<bool> taken = false;
  std::uint64_t id = 0;
  std::size_t collector = 0;
  Cause cause{};
  std::int64_t began_ns = 0;
  std::uint64_t began_ticks = 0;
  std::optional<WallTime> duration;               ///< Set once it has been recorded.
  std::optional<std::int64_t> ended_ns;           ///< If the host gave it.
  std::atomic<std::uint64_t> last_discarded = 0;  ///< A serial number.
  std::optional<HeapUse> heap;
  std::optional<CycleMemory> memory;
  std::array<std::optional<PoolUse>, pool_kinds> pools;
  std::atomic<std::int64_t> paused_ns = 0;
  core::Tally longest_pause_ns;
};

}  // namespace gcmeter::detail
