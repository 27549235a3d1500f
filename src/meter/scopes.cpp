#include "gcmeter/scopes.hpp"

#include "gcmeter/cycle.hpp"
#include "meter/recorder.hpp"

namespace gcmeter {
namespace detail {

void misuse(Recorder& recorder, const char* what) noexcept {
  recorder.control.misuse(what);
}

void close(const OpenPhase& open) noexcept {
  open.recorder->end_phase(open);
}

void close(const OpenStall& open) noexcept {
  open.recorder->end_stall(open);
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
