#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstring>
#include <new>
#include <stdexcept>

#include "gcmeter/gcmeter.h"
#include "gcmeter/gcmeter.hpp"

using namespace gcmeter;

struct gcmeter_phases : Phases {};  // NOLINT(readability-identifier-naming)
struct gcmeter_meter : Meter {      // NOLINT(readability-identifier-naming)
  using Meter::Meter;
};

namespace {

/// Makes a scope in the caller's memory. It is never destroyed: once it has ended, its destructor has nothing to do.
template <class Storage, class Make>
auto& place(Storage* storage, const Make& make) {
  using Scope = decltype(make());
  static_assert(sizeof(Scope) <= sizeof(Storage) && alignof(Scope) <= alignof(Storage));
  return *new (storage) Scope{make()};
}

template <class Scope, class Storage>
Scope& placed(Storage* storage) {
  return *std::launder(reinterpret_cast<Scope*>(storage));
}

/// `failed`, with errno set, in place of an exception.
template <class Result, class Action>
Result guarded(Result failed, const Action& action) noexcept {
  try {
    return action();
  } catch (const std::invalid_argument&) {
    errno = EINVAL;
  } catch (const std::exception&) {
    errno = ENOMEM;
  }
  return failed;
}

template <class T>
T& required(T* pointer) {
  if (!pointer) throw std::invalid_argument{"null"};
  return *pointer;
}

template <class Declare>
gcmeter_id declared(const Declare& declare) noexcept {
  return guarded(GCMETER_NO_ID, [&] { return static_cast<gcmeter_id>(declare()); });
}

/// Where each struct ended in the release that brought it, which is the least that a caller may give. None of the
/// structs ends in padding, so a new field always changes the size.
template <class Sized>
constexpr std::size_t first_size = 0;
template <>
constexpr std::size_t first_size<gcmeter_phase_options> =
    offsetof(gcmeter_phase_options, part_count) + sizeof(std::size_t);
template <>
constexpr std::size_t first_size<gcmeter_options> = offsetof(gcmeter_options, jfr_max_bytes) + sizeof(std::uint64_t);
template <>
constexpr std::size_t first_size<gcmeter_cpu> = offsetof(gcmeter_cpu, gc_total) + sizeof(std::int64_t);
template <>
constexpr std::size_t first_size<gcmeter_summary> = offsetof(gcmeter_summary, max) + sizeof(std::int64_t);
template <>
constexpr std::size_t first_size<gcmeter_problems> = offsetof(gcmeter_problems, jfr_errno) + sizeof(int);

/// Fields of a newer header are refused unless they are zero.
template <class Sized>
Sized read_sized(const Sized& given) {
  static_assert(first_size<Sized> > 0);
  const std::string_view bytes{reinterpret_cast<const char*>(&given), given.size};
  if (given.size < first_size<Sized> || bytes.find_first_not_of('\0', sizeof given) != std::string_view::npos) {
    throw std::invalid_argument{"size"};
  }
  Sized whole{};
  bytes.copy(reinterpret_cast<char*>(&whole), sizeof whole);
  return whole;
}

/// `size` then says how much was filled.
template <class Sized>
bool write_sized(Sized* wanted, Sized whole) {
  static_assert(first_size<Sized> > 0);
  if (!wanted || wanted->size < first_size<Sized>) return false;
  whole.size = std::min(wanted->size, sizeof whole);
  std::memcpy(wanted, &whole, whole.size);
  return true;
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
  return options;
}

template <class Enter>
bool enter_group(const gcmeter_meter* meter, gcmeter_membership* membership, const Enter& enter) {
  gcmeter_membership for_life;
  return static_cast<bool>(place(membership ? membership : &for_life, [&] { return meter ? enter() : Membership{}; }));
}

std::int64_t ns_or_unknown(std::optional<CpuTime> time) {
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

}  // namespace

gcmeter_phases* gcmeter_phases_create() {
  return guarded<gcmeter_phases*>(nullptr, [] { return new gcmeter_phases; });
}

void gcmeter_phases_destroy(gcmeter_phases* phases) {
  delete phases;
}

gcmeter_id gcmeter_add_collector(gcmeter_phases* phases, const char* name) {
  return declared([&] { return required(phases).add_collector(&required(name)); });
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
