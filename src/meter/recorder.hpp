#pragma once

#include <atomic>
#include <cstdint>
#include <deque>

#include "core/distribution.hpp"
#include "core/phase_ledger.hpp"
#include "core/utilisation.hpp"
#include "gcmeter/gcmeter.hpp"
#include "meter/control.hpp"
#include "meter/cpu/accounts.hpp"
#include "meter/events.hpp"
#include "meter/phases/cycle_store.hpp"
#include "meter/phases/layout.hpp"
#include "meter/phases/ticks.hpp"

namespace gcmeter::detail {

/// All that a meter keeps in memory. Nothing here allocates after construction, locks or does I/O.
struct Recorder : Pinned {
  struct Collector {
    core::Distribution cycles{core::Access::shared};
    /// Pauses outside any cycle go to the first collector.
    std::atomic<std::int64_t> pauses = 0;
    std::atomic<std::int64_t> paused_ns = 0;
    std::atomic<std::int64_t> last_pause_began_ns = 0;
    std::atomic<std::int64_t> last_pause_ended_ns = 0;
    core::Tally longest_pause_ns;
    std::atomic<bool> counts_objects = false;
    std::atomic<std::int64_t> objects = 0;
  };

  Recorder(const Phases& declared, const Options& options);

  OpenCycle begin_cycle(const CycleOptions& options);
  void end_cycle(const OpenCycle& cycle);
  /// Makes the scopes of all open cycles do nothing, for good.
  void drop_open_cycles();

  /// `cycle` is empty for work outside any.
  OpenPhase begin_phase(const OpenCycle& cycle, PhaseId phase);
  void end_phase(const OpenPhase& open, std::int64_t ended);
  void add_phase(const OpenCycle& cycle, PhaseId phase, const PhaseTimes& times);

  void end_stall(const OpenStall& open, std::int64_t ended);

  /// Whether a time that the host gave can be true. If not, that is a misuse.
  bool accepts(Interval time);
  std::optional<std::int64_t> objects_collected(std::size_t collector) const;

  const std::int64_t created_ns = monotonic_ns();
  const Layout layout;
  const Ticks ticks;
  Control control;
  CpuAccounts cpu;
  EventQueue events;

  std::deque<CycleStore> stores;
  std::atomic<std::uint64_t> cycles_begun = 0;

  core::PhaseLedger ledger;
  std::deque<Collector> collectors;
  core::Distribution pauses{core::Access::shared};
  core::Distribution stalls{core::Access::shared};
  core::MinimumUtilisation utilisation;
  std::atomic<std::int64_t> at_safepoint_ns = 0;
  std::atomic<std::int64_t> reaching_ns = 0;
  std::atomic<bool> pause_without_gross = false;
  std::atomic<std::int64_t> heap_used = -1;  ///< After the last cycle that gave it.
  std::atomic<std::int64_t> heap_capacity = -1;

 private:
  void record_pause(const PhaseEvent& pause, CycleStore* store);
  void queue_events(const CycleStore& store, std::int64_t duration_ns);
};

}  // namespace gcmeter::detail
