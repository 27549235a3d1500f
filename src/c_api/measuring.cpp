#include "c_api/boundary.hpp"

using namespace gcmeter;
using namespace gcmeter::c_api;

namespace {

template <class Declare>
gcmeter_id declared(const Declare& declare) noexcept {
  return guarded(GCMETER_NO_ID, [&] { return static_cast<gcmeter_id>(declare()); });
}

Options options_from(const gcmeter_options& given) {
  Options options{.hsperfdata = given.hsperfdata,
                  .cycle_counter = !given.no_cycle_counter,
                  .abort_on_misuse = given.abort_on_misuse};
  if (given.max_workers != 0) options.max_workers = given.max_workers;
  if (given.max_threads != 0) options.max_threads = given.max_threads;
  if (given.max_open_cycles != 0) options.max_open_cycles = given.max_open_cycles;
  if (given.runtime) options.runtime = given.runtime;
  if (given.jfr_path) options.jfr_path = given.jfr_path;
  if (given.jfr_max_bytes != 0) options.jfr_max_bytes = given.jfr_max_bytes;
  if (given.runtime_version) options.runtime_version = given.runtime_version;
  if (given.program) options.program = given.program;
  options.max_heap_bytes = given.max_heap_bytes;
  if (given.jfr_rotate_after_seconds != 0)
    options.jfr_rotate_after = std::chrono::seconds{std::min<std::uint64_t>(given.jfr_rotate_after_seconds, INT32_MAX)};
  return options;
}

TimePoint moment(std::int64_t ns) {
  return TimePoint{std::chrono::nanoseconds{ns}};
}

PhaseTimes times_from(const gcmeter_phase_times& given) {
  PhaseTimes times{{moment(given.began), moment(given.ended)}};
  if (given.world_stopped != 0 || given.world_resuming != 0)
    times.world_stopped = {moment(given.world_stopped), moment(given.world_resuming)};
  return times;
}

std::optional<std::uint64_t> if_known(std::int64_t number) {
  return number < 0 ? std::nullopt : std::optional{static_cast<std::uint64_t>(number)};
}

template <class Enter>
bool enter_group(const gcmeter_meter* meter, gcmeter_membership* membership, const Enter& enter) {
  gcmeter_membership for_life;
  return static_cast<bool>(place(membership ? membership : &for_life, [&] { return meter ? enter() : Membership{}; }));
}

}  // namespace

const char* gcmeter_version() {
  return version();
}

gcmeter_phases* gcmeter_phases_create() {
  return guarded<gcmeter_phases*>(nullptr, [] { return new gcmeter_phases; });
}

void gcmeter_phases_destroy(gcmeter_phases* phases) {
  delete phases;
}

gcmeter_id gcmeter_add_collector(gcmeter_phases* phases, const char* name) {
  return declared([&] { return required(phases).add_collector(&required(name)); });
}

gcmeter_id gcmeter_add_collector_with(gcmeter_phases* phases, const gcmeter_collector_options* options) {
  return declared([&] {
    const gcmeter_collector_options given = read_sized(required(options));
    return required(phases).add_collector(&required(given.name),
                                          {given.whole_heap, given.earlier_cycles, given.earlier_objects});
  });
}

gcmeter_id gcmeter_add_phase(gcmeter_phases* phases, gcmeter_id parent, const gcmeter_phase_options* options) {
  return declared([&] {
    const gcmeter_phase_options given = read_sized(required(options));
    PhaseOptions phase{.name = &required(given.name), .aggregates = given.aggregates};
    if (given.kind < GCMETER_KIND_OF_PARENT || given.kind > GCMETER_CONCURRENT) throw std::invalid_argument{"kind"};
    if (given.kind != GCMETER_KIND_OF_PARENT) phase.kind = given.kind == GCMETER_PAUSE ? Kind::pause : Kind::concurrent;
    if (parent != GCMETER_TOP_LEVEL) phase.parent = static_cast<PhaseId>(parent);
    for (std::size_t i = 0; i < given.part_count; ++i)
      phase.parts.push_back(static_cast<PartId>((&required(given.parts))[i]));
    return required(phases).add(std::move(phase));
  });
}

gcmeter_id gcmeter_add_part(gcmeter_phases* phases, const char* name, bool cumulative) {
  return declared([&] { return required(phases).add_part(&required(name), {.cumulative = cumulative}); });
}

gcmeter_meter* gcmeter_create(const gcmeter_phases* phases, const gcmeter_options* options) {
  return guarded<gcmeter_meter*>(nullptr, [&] {
    return new gcmeter_meter{phases ? *phases : gcmeter_phases{},
                             options_from(options ? read_sized(*options) : gcmeter_options{})};
  });
}

void gcmeter_destroy(gcmeter_meter* meter) {
  delete meter;
}

void gcmeter_set_enabled(gcmeter_meter* meter, bool enabled) {
  if (meter) meter->set_enabled(enabled);
}

int gcmeter_flush(gcmeter_meter* meter) {
  return meter ? guarded(ENOMEM, [&] { return meter->flush().value(); }) : 0;
}

int gcmeter_shutdown(gcmeter_meter* meter) {
  return meter ? guarded(ENOMEM, [&] { return meter->shutdown().value(); }) : 0;
}

gcmeter_id gcmeter_add_group(gcmeter_meter* meter, const char* name, bool gc) {
  return declared([&] { return required(meter).add_group(&required(name), gc); });
}

bool gcmeter_join(gcmeter_meter* meter, gcmeter_id group, gcmeter_membership* membership) {
  return enter_group(meter, membership, [&] { return meter->join(static_cast<GroupId>(group)); });
}

bool gcmeter_enroll(gcmeter_meter* meter, gcmeter_id group, pthread_t thread, gcmeter_membership* membership) {
  return enter_group(meter, membership, [&] { return meter->enroll(static_cast<GroupId>(group), thread); });
}

bool gcmeter_enroll_tid(gcmeter_meter* meter, gcmeter_id group, pid_t tid, gcmeter_membership* membership) {
  return enter_group(meter, membership, [&] { return meter->enroll_tid(static_cast<GroupId>(group), tid); });
}

void gcmeter_leave(gcmeter_membership* membership) {
  if (membership) placed<Membership>(membership).end();
}

void gcmeter_operation_begin(gcmeter_meter* meter, gcmeter_operation* operation) {
  place(operation, [&] { return meter ? meter->gc_operation() : GcOperation{}; });
}

void gcmeter_operation_end(gcmeter_operation* operation) {
  placed<GcOperation>(operation).end();
}

void gcmeter_update(gcmeter_meter* meter, gcmeter_id group) {
  if (meter) group == GCMETER_ALL_GROUPS ? meter->update() : meter->update(static_cast<GroupId>(group));
}

void gcmeter_cycle_begin(gcmeter_meter* meter, gcmeter_id collector, const char* cause, gcmeter_cycle* cycle) {
  place(cycle, [&] {
    return meter ? meter->begin_cycle({static_cast<CollectorId>(collector), cause ? cause : ""}) : Cycle{};
  });
}

void gcmeter_cycle_heap(gcmeter_cycle* cycle, uint64_t before, uint64_t after) {
  placed<Cycle>(cycle).heap(before, after);
}

void gcmeter_cycle_memory(gcmeter_cycle* cycle, int64_t capacity, int64_t allocated, int64_t objects_collected) {
  placed<Cycle>(cycle).memory({if_known(capacity), if_known(allocated), if_known(objects_collected)});
}

void gcmeter_cycle_pool(gcmeter_cycle* cycle, int32_t pool, uint64_t before, uint64_t after, int64_t capacity) {
  placed<Cycle>(cycle).pool(static_cast<Pool>(std::min<std::uint32_t>(static_cast<std::uint32_t>(pool), UINT8_MAX)),
                            {before, after, if_known(capacity)});
}

void gcmeter_cycle_discard(gcmeter_cycle* cycle) {
  placed<Cycle>(cycle).discard();
}

int64_t gcmeter_cycle_id(const gcmeter_cycle* cycle) {
  const auto id = placed<const Cycle>(cycle).id();
  return id ? static_cast<int64_t>(*id) : GCMETER_UNKNOWN;
}

void gcmeter_cycle_end(gcmeter_cycle* cycle) {
  placed<Cycle>(cycle).end();
}

void gcmeter_cycle_end_and_keep(gcmeter_cycle* cycle) {
  placed<Cycle>(cycle).end_and_keep();
}

void gcmeter_phase_begin(const gcmeter_cycle* cycle, gcmeter_id phase, gcmeter_phase* scope) {
  place(scope, [&] { return placed<const Cycle>(cycle).phase(static_cast<PhaseId>(phase)); });
}

void gcmeter_phase_begin_outside_cycle(gcmeter_meter* meter, gcmeter_id phase, gcmeter_phase* scope) {
  place(scope, [&] { return meter ? meter->phase(static_cast<PhaseId>(phase)) : PhaseScope{}; });
}

void gcmeter_world_stopped(gcmeter_phase* scope) {
  placed<PhaseScope>(scope).world_stopped();
}

void gcmeter_world_resuming(gcmeter_phase* scope) {
  placed<PhaseScope>(scope).world_resuming();
}

void gcmeter_phase_end(gcmeter_phase* scope) {
  placed<PhaseScope>(scope).end();
}

void gcmeter_worker_begin(const gcmeter_cycle* cycle, gcmeter_id phase, gcmeter_id part, uint32_t worker,
                          gcmeter_worker* scope) {
  place(scope, [&] {
    return placed<const Cycle>(cycle).worker(static_cast<PhaseId>(phase), static_cast<PartId>(part), worker);
  });
}

void gcmeter_worker_end(gcmeter_worker* scope, uint64_t items) {
  auto& worker = placed<WorkerScope>(scope);
  worker.count(items);
  worker.end();
}

void gcmeter_stall_begin(gcmeter_meter* meter, gcmeter_stall* scope) {
  place(scope, [&] { return meter ? meter->stall() : Stall{}; });
}

void gcmeter_stall_end(gcmeter_stall* scope) {
  placed<Stall>(scope).end();
}

void gcmeter_cycle_begin_at(gcmeter_meter* meter, gcmeter_id collector, const char* cause, int64_t began,
                            gcmeter_cycle* cycle) {
  place(cycle, [&] {
    return meter ? meter->begin_cycle({static_cast<CollectorId>(collector), cause ? cause : "", moment(began)})
                 : Cycle{};
  });
}

void gcmeter_cycle_ended_at(gcmeter_cycle* cycle, int64_t ended) {
  placed<Cycle>(cycle).ended_at(moment(ended));
}

void gcmeter_phase_add(const gcmeter_cycle* cycle, gcmeter_id phase, gcmeter_phase_times times) {
  placed<const Cycle>(cycle).add_phase(static_cast<PhaseId>(phase), times_from(times));
}

void gcmeter_phase_add_outside_cycle(gcmeter_meter* meter, gcmeter_id phase, gcmeter_phase_times times) {
  if (meter) meter->add_phase(static_cast<PhaseId>(phase), times_from(times));
}

void gcmeter_worker_add(const gcmeter_cycle* cycle, gcmeter_id phase, gcmeter_id part, uint32_t worker, int64_t began,
                        int64_t ended, uint64_t items) {
  placed<const Cycle>(cycle).add_worker(static_cast<PhaseId>(phase), static_cast<PartId>(part), worker,
                                        {moment(began), moment(ended)}, items);
}

void gcmeter_stall_add(gcmeter_meter* meter, int64_t began, int64_t ended) {
  if (meter) meter->add_stall({moment(began), moment(ended)});
}
