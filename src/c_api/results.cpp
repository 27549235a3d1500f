#include "c_api/boundary.hpp"

using namespace gcmeter;
using namespace gcmeter::c_api;

// NOLINTNEXTLINE(readability-identifier-naming)
struct gcmeter_results {
  Statistics statistics{};
  std::optional<CycleReport> cycle{};
};

namespace {

template <class Time>
std::int64_t ns_or_unknown(std::optional<Time> time) {
  return time ? time->ns() : GCMETER_UNKNOWN;
}

template <class Choose>
bool write_summary(const gcmeter_meter* meter, gcmeter_summary* wanted, const Choose& choose) {
  return guarded(false, [&] {
    const std::optional<Summary<WallTime>> time = choose(required(meter).statistics());
    return time &&
           write_sized(wanted, {0, time->count, time->total.ns(), time->mean.ns(), time->min.ns(), time->p50.ns(),
                                time->p90.ns(), time->p99.ns(), time->p999.ns(), time->max.ns()});
  });
}

template <class Print>
char* text_of(const Print& print) {
  return guarded<char*>(nullptr, [&] { return ::strdup(print().c_str()); });
}

template <class Time>
gcmeter_times times_of(const std::optional<Summary<Time>>& time) {
  constexpr std::int64_t none = GCMETER_UNKNOWN;
  if (!time) return {0, none, none, none, none, none, none, none, none};
  return {time->count,    time->total.ns(), time->mean.ns(), time->min.ns(), time->p50.ns(),
          time->p90.ns(), time->p99.ns(),   time->p999.ns(), time->max.ns()};
}

template <class T>
const T* item(const std::vector<T>& list, std::size_t index) {
  return index < list.size() ? &list[index] : nullptr;
}

const PhaseFigures* phase_at(const gcmeter_results* results, std::size_t phase) {
  return results ? item(results->cycle ? results->cycle->phases : results->statistics.phases, phase) : nullptr;
}

const PartFigures* part_at(const gcmeter_results* results, std::size_t phase, std::size_t part) {
  const PhaseFigures* found = phase_at(results, phase);
  return found ? item(found->parts, part) : nullptr;
}

}  // namespace

bool gcmeter_cpu_usage(gcmeter_meter* meter, gcmeter_cpu* usage) {
  if (!meter) return false;
  const CpuUsage cpu = meter->cpu_usage();
  return write_sized(
      usage, {0, cpu.complete(), ns_or_unknown(cpu.process()), ns_or_unknown(cpu.vm_thread()), cpu.gc_threads().ns(),
              cpu.gc_operations().ns(), cpu.string_dedup().ns(), cpu.gc_total().ns()});
}

int64_t gcmeter_group_cpu(gcmeter_meter* meter, gcmeter_id group) {
  return meter ? ns_or_unknown(meter->cpu_usage().group(static_cast<GroupId>(group))) : GCMETER_UNKNOWN;
}

bool gcmeter_get_problems(const gcmeter_meter* meter, gcmeter_problems* problems) {
  if (!meter) return false;
  const Problems found = meter->problems();
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): it is a string literal.
  const char* last_misuse = found.last_misuse.data();
  return write_sized(problems, {0, found.misuses, found.unreadable_clocks, found.over_limit, found.dropped_events,
                                last_misuse, found.hsperfdata.value(), found.jfr.value()});
}

bool gcmeter_pause_summary(const gcmeter_meter* meter, gcmeter_summary* summary) {
  return write_summary(meter, summary, [](const Statistics& all) { return all.pauses; });
}

bool gcmeter_stall_summary(const gcmeter_meter* meter, gcmeter_summary* summary) {
  return write_summary(meter, summary, [](const Statistics& all) { return all.stalls; });
}

bool gcmeter_phase_summary(const gcmeter_meter* meter, gcmeter_id phase, gcmeter_summary* summary) {
  return write_summary(meter, summary, [&](const Statistics& all) {
    const auto found = std::ranges::find(all.phases, static_cast<PhaseId>(phase), &PhaseFigures::id);
    return found == all.phases.end() ? std::nullopt : found->net;
  });
}

char* gcmeter_cpu_table(gcmeter_meter* meter) {
  return text_of([&] { return required(meter).cpu_usage().table(); });
}

char* gcmeter_statistics_table(const gcmeter_meter* meter) {
  return text_of([&] { return required(meter).statistics().table(); });
}

char* gcmeter_cycle_table(const gcmeter_cycle* cycle) {
  return text_of([&] {
    const auto report = placed<const Cycle>(cycle).report();
    if (!report) throw std::invalid_argument{"no report"};
    return report->table();
  });
}

gcmeter_results* gcmeter_statistics(const gcmeter_meter* meter) {
  return guarded<gcmeter_results*>(nullptr, [&] { return new gcmeter_results{required(meter).statistics()}; });
}

gcmeter_results* gcmeter_cycle_report(const gcmeter_cycle* cycle) {
  return guarded<gcmeter_results*>(nullptr, [&] {
    auto report = placed<const Cycle>(cycle).report();
    return report ? new gcmeter_results{.cycle = std::move(report)} : nullptr;
  });
}

void gcmeter_results_destroy(gcmeter_results* results) {
  delete results;
}

bool gcmeter_results_phase(const gcmeter_results* results, size_t phase, gcmeter_phase_figures* figures) {
  const PhaseFigures* found = phase_at(results, phase);
  return found != nullptr &&
         write_sized(figures, {0, found->name.c_str(), static_cast<gcmeter_id>(found->id),
                               found->kind == Kind::pause ? GCMETER_PAUSE : GCMETER_CONCURRENT, found->depth,
                               times_of(found->net), ns_or_unknown(found->gross), ns_or_unknown(found->other),
                               ns_or_unknown(found->workers), found->parallelism.value_or(GCMETER_UNKNOWN)});
}

bool gcmeter_results_part(const gcmeter_results* results, size_t phase, size_t part, gcmeter_part_figures* figures) {
  const PartFigures* found = part_at(results, phase, part);
  return found != nullptr && write_sized(figures, {0, found->name.c_str(), times_of(std::optional{found->sum}),
                                                   found->min.ns(), found->mean.ns(), found->max.ns(), found->items});
}

bool gcmeter_results_collector(const gcmeter_results* results, size_t collector, gcmeter_collector_figures* figures) {
  const CollectorFigures* found = results ? item(results->statistics.collectors, collector) : nullptr;
  return found != nullptr && write_sized(figures, {0, found->name.c_str(), times_of(found->cycles),
                                                   found->objects_collected.value_or(GCMETER_UNKNOWN)});
}

bool gcmeter_results_utilisation(const gcmeter_results* results, size_t index, int64_t* window, double* minimum) {
  const Utilisation* found = results ? item(results->statistics.utilisation, index) : nullptr;
  if (found && window) *window = found->window.ns();
  if (found && minimum) *minimum = found->minimum;
  return found != nullptr;
}

bool gcmeter_results_cycle(const gcmeter_results* results, gcmeter_cycle_figures* figures) {
  if (!results || !results->cycle) return false;
  const CycleReport& cycle = *results->cycle;
  return write_sized(figures,
                     {0, cycle.collector.c_str(), cycle.cause.c_str(), static_cast<std::int64_t>(cycle.id),
                      cycle.duration.ns(), cycle.heap ? static_cast<std::int64_t>(cycle.heap->before) : GCMETER_UNKNOWN,
                      cycle.heap ? static_cast<std::int64_t>(cycle.heap->after) : GCMETER_UNKNOWN});
}

bool gcmeter_results_worker(const gcmeter_results* results, size_t phase, size_t part, size_t worker, int64_t* time,
                            int64_t* items) {
  const PartFigures* in_part = part_at(results, phase, part);
  const std::optional<WorkerFigures>* found = in_part ? item(in_part->workers, worker) : nullptr;
  if (!found) return false;
  const WorkerFigures done = found->value_or(WorkerFigures{WallTime::from_ns(GCMETER_UNKNOWN), GCMETER_UNKNOWN});
  if (time) *time = done.time.ns();
  if (items) *items = done.items;
  return true;
}
