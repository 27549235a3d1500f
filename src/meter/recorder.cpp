#include "meter/recorder.hpp"

#include <algorithm>

namespace gcmeter::detail {
namespace {

/// Room for two cycles in which every worker enters every part, and for many small ones.
std::size_t queue_capacity(const Layout& layout, const Options& options) {
  if (options.jfr_path.empty()) return 0;
  return 16384 + (2 * (layout.phases.size() + (layout.rows.size() * options.max_workers)));
}

}  // namespace

Recorder::Recorder(const Phases& declared, const Options& options)
    : layout{declared},
      ticks{options.cycle_counter && !layout.rows.empty()},
      control{options.abort_on_misuse},
      cpu{*this, control, options.max_threads},
      events{queue_capacity(layout, options)},
      ledger{layout.make_ledger(core::Access::shared)},
      collectors(layout.collectors.size()) {
  while (stores.size() < options.max_open_cycles) stores.emplace_back(*this, layout, ticks, options.max_workers);
}

OpenCycle Recorder::begin_cycle(const CycleOptions& options) {
  const std::uint64_t epoch = control.epoch();
  if (epoch == 0) return {};
  if (static_cast<std::size_t>(options.collector) >= collectors.size()) {
    control.misuse("a collector is not one of this meter's");
    return {};
  }
  if (options.began && !accepts({*options.began, *options.began})) return {};
  const auto store = std::ranges::find_if(stores, [](CycleStore& each) { return !each.taken.exchange(true); });
  if (store == stores.end()) {
    ++control.over_limit;
    return {};
  }
  store->begin(cycles_begun++, options);
  if (control.epoch() != epoch) store->table.cycle = 0;
  return {this, &*store, &store->table, store->serial()};
}

void Recorder::drop_open_cycles() {
  for (CycleStore& store : stores) store.table.cycle = 0;
}

void Recorder::end_cycle(const OpenCycle& cycle) {
  CycleStore& store = *cycle.store;
  if (store.table.cycle.exchange(0) != cycle.cycle || control.epoch() == 0) return;
  const std::int64_t duration_ns = (store.ended_ns ? *store.ended_ns : monotonic_ns()) - store.began_ns;
  if (!store.sum_up()) control.misuse("a cycle ended while one of its scopes was open");
  store.record_in(ledger);
  store.duration = WallTime::from_ns(duration_ns);
  collectors[store.collector].cycles.add(duration_ns);
  if (store.heap) heap_used = static_cast<std::int64_t>(store.heap->after);
  const CycleMemory memory = store.memory.value_or(CycleMemory{});
  if (memory.capacity) heap_capacity = static_cast<std::int64_t>(*memory.capacity);
  if (memory.objects_collected) {
    collectors[store.collector].objects += static_cast<std::int64_t>(*memory.objects_collected);
    collectors[store.collector].counts_objects = true;
  }
  queue_events(store, duration_ns);
}

std::optional<std::int64_t> Recorder::objects_collected(std::size_t collector) const {
  const auto earlier = static_cast<std::int64_t>(layout.collector_options[collector].earlier_objects);
  return collectors[collector].counts_objects || earlier > 0 ? std::optional{earlier + collectors[collector].objects}
                                                             : std::nullopt;
}

bool Recorder::accepts(Interval time) {
  if (ns_of(time.began) > 0 && time.began <= time.ended && ns_of(time.ended) <= monotonic_ns()) return true;
  control.misuse("a time is unset, is not yet over on CLOCK_MONOTONIC, or ends before it begins");
  return false;
}

void Recorder::queue_events(const CycleStore& store, std::int64_t duration_ns) {
  std::size_t worker_events = 0;
  for (const core::WorkerRound& round : store.rounds) worker_events += static_cast<std::size_t>(round.workers);
  const bool whole_heap = layout.collector_options[store.collector].whole_heap;
  const bool has_memory = store.memory || whole_heap;
  const auto pools =
      static_cast<std::size_t>(std::ranges::count_if(store.pools, [](const auto& use) { return use.has_value(); }));
  const auto first = events.reserve(worker_events + pools + (has_memory ? 1 : 0) + (store.heap ? 2 : 1));
  if (!first) return;

  std::uint64_t position = *first;
  const std::uint64_t end = position + worker_events;
  for (std::uint32_t worker = 0; worker < store.table.workers; ++worker) {
    for (std::size_t row = 0; row < store.rounds.size() && position < end; ++row) {
      const WorkerSlot& slot = store.slot(worker, row);
      const auto figures = store.figures(slot);
      if (!figures) continue;
      const std::int64_t offset = ticks.to_ns(static_cast<std::int64_t>(slot.first_start.get() - store.began_ticks));
      events.fill(position++,
                  WorkerEvent{store.id, row, worker, store.began_ns + std::max<std::int64_t>(offset, 0), *figures});
    }
  }
  // Only a worker that outlives its cycle can leave places over, and the reader would stop at them.
  while (position < end) events.fill(position++, std::monostate{});
  const std::int64_t ended = store.began_ns + duration_ns;
  for (std::size_t pool = 0; pool < pool_kinds; ++pool) {
    if (const auto& use = store.pools.at(pool)) events.fill(position++, PoolEvent{store.id, ended, pool, *use});
  }
  if (has_memory)
    events.fill(position++, MemoryEvent{store.id, ended, whole_heap, store.memory.value_or(CycleMemory{})});
  if (store.heap) events.fill(position++, HeapEvent{store.id, store.began_ns, ended, *store.heap});
  events.fill(position, CycleEvent{store.id, store.collector, store.began_ns, duration_ns, store.paused_ns,
                                   store.longest_pause_ns.get(), store.cause});
}

OpenPhase Recorder::begin_phase(const OpenCycle& cycle, PhaseId phase) {
  const std::uint64_t epoch = control.epoch();
  if (epoch == 0 || (cycle.store && cycle.table->cycle != cycle.cycle)) return {};
  const auto index = static_cast<std::size_t>(phase);
  if (index >= layout.phases.size()) {
    control.misuse("a phase is not one of this meter's");
    return {};
  }
  if (cycle.store && cycle.store->phases[index].begun++ > 0 && !layout.phases[index].aggregates) {
    control.misuse("a phase was entered twice in a cycle, and it does not aggregate");
  }
  return {this, cycle.store, cycle.cycle, epoch, phase, monotonic_ns()};
}

void Recorder::add_phase(const OpenCycle& cycle, PhaseId phase, const PhaseTimes& times) {
  const Interval net = times.world_stopped.value_or(times.whole);
  if (control.epoch() == 0 || !accepts({times.whole.began, net.began}) || !accepts(net) ||
      !accepts({net.ended, times.whole.ended}))
    return;
  OpenPhase open = begin_phase(cycle, phase);
  if (!open.recorder) return;
  open.began = ns_of(times.whole.began);
  if (times.world_stopped) {
    open.stopped = ns_of(net.began);
    open.resuming = ns_of(net.ended);
  }
  end_phase(open, ns_of(times.whole.ended));
}

void Recorder::end_phase(const OpenPhase& open, std::int64_t ended) {
  if (control.epoch() != open.epoch || (open.store && open.store->last_discarded == open.cycle)) return;
  const auto index = static_cast<std::size_t>(open.phase);
  const std::int64_t net_began = open.stopped != 0 ? open.stopped : open.began;
  const std::int64_t net_ended = open.resuming >= net_began ? open.resuming : ended;
  PhaseEvent event{std::nullopt, index, open.began, net_began, net_ended - net_began, std::nullopt};
  if (open.stopped != 0 || open.resuming != 0) event.gross = ended - open.began;

  CycleStore* store = open.store && open.store->table.cycle == open.cycle ? open.store : nullptr;
  if (store) {
    event.cycle_id = open.cycle - 1;
    CycleStore::PhaseSlot& slot = store->phases[index];
    slot.net_ns += event.net;
    slot.gross_ns += event.gross.value_or(0);
    if (!event.gross) slot.without_gross = true;
    ++slot.ended;
  } else {
    const auto gross = event.gross ? std::optional{WallTime::from_ns(*event.gross)} : std::nullopt;
    ledger.record_phase(index, WallTime::from_ns(event.net), gross);
  }
  if (layout.phases[index].is_outermost_pause()) record_pause(event, store);
  if (store && layout.phases[index].is_outermost_pause()) {
    event.whole_heap = layout.collector_options[store->collector].whole_heap;
    event.cause = store->cause;
  }
  events.push(event);
}

void Recorder::record_pause(const PhaseEvent& pause, CycleStore* store) {
  const std::int64_t stopped = pause.gross.value_or(pause.net);
  pauses.add(pause.net);
  utilisation.add_pause(pause.began, pause.began + stopped);
  const std::int64_t reaching = pause.net_began - pause.began;
  reaching_ns += reaching;
  at_safepoint_ns += stopped - reaching;
  if (!pause.gross) pause_without_gross = true;

  Collector& collector = collectors[store ? store->collector : 0];
  collector.last_pause_ended_ns = pause.net_began + pause.net;
  collector.last_pause_began_ns = pause.net_began;
  collector.paused_ns += pause.net;
  ++collector.pauses;
  collector.longest_pause_ns.raise_to(pause.net);
  if (!store) return;
  store->paused_ns += pause.net;
  store->longest_pause_ns.raise_to(pause.net);
}

void Recorder::end_stall(const OpenStall& open, std::int64_t ended) {
  const std::int64_t duration = ended - open.began;
  if (control.epoch() != open.epoch) return;
  stalls.add(duration);
  events.push(StallEvent{open.began, duration});
}

}  // namespace gcmeter::detail
