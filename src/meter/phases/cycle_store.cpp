#include "meter/phases/cycle_store.hpp"

#include <algorithm>

namespace gcmeter::detail {
namespace {

/// Left between the slots of two workers. Processors fetch cache lines in pairs.
constexpr std::size_t gap = 128 / sizeof(WorkerSlot);

}  // namespace

CycleStore::CycleStore(Recorder& recorder, const Layout& layout, const Ticks& clock, std::uint32_t max_workers)
    : ticks{clock},
      worker_slots(gap + (max_workers * (layout.phases.size() + layout.rows.size() + gap))),
      phases(layout.phases.size()),
      rounds(layout.rows.size()) {
  table.places = layout.places.data();
  table.slots = worker_slots.data() + gap;
  table.stride = static_cast<std::uint32_t>(layout.phases.size() + layout.rows.size() + gap);
  table.phases = static_cast<std::uint32_t>(layout.phases.size());
  table.parts = static_cast<std::uint32_t>(layout.parts);
  table.workers = max_workers;
  table.cycle_counter = clock.cycle_counter();
  table.recorder = &recorder;
}

void CycleStore::begin(std::uint64_t cycle_id, const CycleOptions& options) {
  constexpr auto relaxed = std::memory_order_relaxed;
  for (PhaseSlot& phase : phases) {
    phase.begun.store(0, relaxed);
    phase.ended.store(0, relaxed);
    phase.net_ns.store(0, relaxed);
    phase.gross_ns.store(0, relaxed);
    phase.without_gross.store(false, relaxed);
  }
  id = cycle_id;
  collector = static_cast<std::size_t>(options.collector);
  cause.at(options.cause.copy(cause.data(), cause.size() - 1)) = '\0';
  duration.reset();
  ended_ns.reset();
  heap.reset();
  memory.reset();
  pools = {};
  paused_ns = 0;
  longest_pause_ns.clear();
  began_ns = monotonic_ns();
  began_ticks = read_ticks(table.cycle_counter);
  if (options.began) {
    began_ticks = ticks_at(ns_of(*options.began));
    began_ns = ns_of(*options.began);
  }
  table.cycle = serial();
}

bool CycleStore::sum_up() {
  bool all_ended = std::ranges::all_of(phases, [](const PhaseSlot& phase) { return phase.begun == phase.ended; });
  std::ranges::fill(rounds, core::WorkerRound{});
  for (std::uint32_t worker = 0; worker < table.workers; ++worker) {
    for (std::size_t row = 0; row < rounds.size(); ++row) {
      const WorkerSlot& mine = slot(worker, row);
      if (const auto done = figures(mine)) {
        rounds[row].add(*done);
      } else if (mine.cycle.get() == serial()) {
        all_ended = false;
      }
    }
  }
  return all_ended;
}

void CycleStore::record_in(core::PhaseLedger& ledger) const {
  for (std::size_t i = 0; i < phases.size(); ++i) {
    const PhaseSlot& phase = phases[i];
    if (phase.ended == 0) continue;
    const auto gross = phase.without_gross ? std::nullopt : std::optional{WallTime::from_ns(phase.gross_ns)};
    ledger.record_phase(i, WallTime::from_ns(phase.net_ns), gross);
  }
  for (std::size_t row = 0; row < rounds.size(); ++row) ledger.record_part(row, rounds[row]);
}

}  // namespace gcmeter::detail
