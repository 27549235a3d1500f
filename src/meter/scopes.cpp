#include "gcmeter/scopes.hpp"

#include "gcmeter/cycle.hpp"
#include "meter/recorder.hpp"

namespace gcmeter {
namespace detail {

void misuse(Recorder& recorder, const char* what) noexcept {
  recorder.control.misuse(what);
}

void close(const OpenPhase& open) noexcept {
  open.recorder->end_phase(open, monotonic_ns());
}

void close(const OpenStall& open) noexcept {
  open.recorder->end_stall(open, monotonic_ns());
}

void close(const OpenOperation& open) noexcept {
  open.recorder->cpu.end_operation(open);
}

void close(const OpenMembership& open) noexcept {
  open.recorder->cpu.leave(open);
}

void close(const OpenCycle& open) noexcept {
  open.recorder->end_cycle(open);
  open.store->taken = false;
}

}  // namespace detail

PhaseScope Cycle::phase(PhaseId phase) const noexcept {
  return open().recorder ? PhaseScope{open().recorder->begin_phase(open(), phase)} : PhaseScope{};
}

void Cycle::heap(std::uint64_t before, std::uint64_t after) noexcept {
  if (open().recorder && !open().store->duration) open().store->heap = HeapUse{before, after};
}

void Cycle::memory(const CycleMemory& memory) noexcept {
  if (open().recorder && !open().store->duration) open().store->memory = memory;
}

void Cycle::pool(Pool pool, const PoolUse& use) noexcept {
  if (!open().recorder || open().store->duration) return;
  if (static_cast<std::size_t>(pool) >= detail::pool_kinds)
    return open().recorder->control.misuse("there is no such pool");
  open().store->pools[static_cast<std::size_t>(pool)] = use;
}

void Cycle::add_phase(PhaseId phase, const PhaseTimes& times) const noexcept {
  if (open().recorder) open().recorder->add_phase(open(), phase, times);
}

void Cycle::add_worker(PhaseId phase, PartId part, std::uint32_t worker, Interval time,
                       std::uint64_t items) const noexcept {
  if (!open().recorder || !open().recorder->accepts(time)) return;
  WorkerScope checked{open(), phase, part, worker};
  detail::WorkerSlot* const slot = std::exchange(checked.slot_, nullptr);
  if (!slot) return;
  const detail::CycleStore& store = *open().store;
  if (slot->ticks.get() == detail::unfinished) slot->first_start.set(store.ticks_at(detail::ns_of(time.began)));
  const auto spent =
      static_cast<std::uint64_t>(store.ticks.from_ns(detail::ns_of(time.ended) - detail::ns_of(time.began)));
  slot->ticks.set((slot->ticks.get() & ~detail::unfinished) + spent);
  slot->items.set(slot->items.get() + checked.items_ + items);
}

void Cycle::ended_at(TimePoint end) noexcept {
  if (!open().recorder || open().store->duration) return;
  if (open().recorder->accepts({TimePoint{std::chrono::nanoseconds{open().store->began_ns}}, end}))
    open().store->ended_ns = detail::ns_of(end);
}

void Cycle::discard() noexcept {
  if (open().recorder && !open().store->duration) {
    open().store->last_discarded = open().cycle;
    open().table->cycle = 0;
  }
  end();
}

void Cycle::end_and_keep() noexcept {
  if (open().recorder) open().recorder->end_cycle(open());
}

std::optional<CycleReport> Cycle::report() const {
  if (!open().recorder) return std::nullopt;
  const detail::CycleStore& store = *open().store;
  if (!store.duration) return std::nullopt;
  const detail::Layout& layout = open().recorder->layout;
  core::PhaseLedger ledger = layout.make_ledger(core::Access::exclusive);
  store.record_in(ledger);

  // Every part lists the workers up to the highest that took any.
  std::vector<core::PhaseLedger::EachWorker> workers(layout.rows.size());
  for (std::uint32_t worker = 0; worker < store.table.workers; ++worker) {
    for (std::size_t row = 0; row < workers.size(); ++row) {
      const auto figures = store.figures(store.slot(worker, row));
      if (!figures) continue;
      if (workers[row].size() <= worker) {
        for (auto& each : workers) each.resize(worker + 1);
      }
      workers[row][worker] = figures;
    }
  }
  return CycleReport{.id = store.id,
                     .collector = layout.collectors[store.collector],
                     .cause = store.cause.data(),
                     .duration = *store.duration,
                     .heap = store.heap,
                     .phases = ledger.figures(workers)};
}

}  // namespace gcmeter
