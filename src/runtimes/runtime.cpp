#include "runtimes/runtime.hpp"

#include <algorithm>
#include <array>

#include "runtimes/hotspot/hotspot.hpp"
#include "runtimes/hotspot/triggers.hpp"
#include "runtimes/native/library_host.hpp"
#include "runtimes/openj9/openj9.hpp"
#include "runtimes/thread_groups.hpp"

namespace gcmeter::runtimes {
namespace {

const model::NoteKind not_a_jvm_note{"not_a_jvm", "The process is neither a HotSpot JVM nor a host of the library.",
                                     "This is not a HotSpot JVM or a host of libgcmeter, so its GC threads are not "
                                     "known. Name them with --gc-group NAME=GLOB."};
const model::NoteKind no_schedstat_note{
    "no_schedstat", "The kernel gives thread times in ticks of 10 ms, and no wait for a CPU.",
    "This kernel has no usable schedstat, so each thread's time is rounded down to 10 ms and the wait for a CPU is "
    "unknown. A kernel with CONFIG_SCHED_INFO gives both."};

struct KnownRuntime {
  model::Runtime id;
  const Runtime* runtime;
  bool (*needs_counter)(std::string_view);
};

const Runtime any_program;
const native::LibraryHost library_host;
const hotspot::HotSpot hotspot_jvm;
const openj9::OpenJ9 openj9_jvm;

/// The first that fits decides. A JVM may have a host of the library in it.
constexpr std::array known_runtimes{
    KnownRuntime{model::Runtime::native, &library_host, native::needs_counter},
    KnownRuntime{model::Runtime::boehm, &library_host, native::needs_counter},
    KnownRuntime{model::Runtime::hotspot, &hotspot_jvm, hotspot::needs_counter},
    KnownRuntime{model::Runtime::openj9, &openj9_jvm, [](std::string_view) { return false; }},
};

}  // namespace

void measure_threads(const model::Observation& seen, std::span<const model::GroupRule> rules, model::Run& run,
                     const model::Warning& if_gc_is_unknown) {
  run.cpu = group_cpu(seen, run.subject.collector, rules, run.warnings);
  if (!run.cpu->gc) run.warnings.push_back(if_gc_is_unknown);
  if (seen.coarse_clock) run.warnings.push_back(no_schedstat_note());
}

void Runtime::measure(const model::Observation& seen, std::span<const model::GroupRule> rules, model::Run& run) const {
  measure_threads(seen, rules, run, not_a_jvm_note());
}

bool Runtime::is_explicit(std::string_view trigger) const {
  // Hosts of the library borrow HotSpot's words.
  return hotspot::is_explicit(trigger);
}

std::string Runtime::remedy_for_work(const model::Run& /*run*/, const model::Stop::Pause& /*pause*/,
                                     std::string_view /*phase*/) const {
  return "Shorten the longest phase, share it among more workers, or do it concurrently.";
}

std::string Runtime::what_to_record(const model::Run& /*run*/, bool /*was_live*/, bool /*has_safepoints*/) const {
  return "Give the pause's phases workers and termination scopes, and watch the wait for a CPU with `gcmeter stat`.";
}

const Runtime& runtime_of(const model::Observation& seen) {
  for (const KnownRuntime& known : known_runtimes) {
    if (known.runtime->runs(seen)) return *known.runtime;
  }
  return any_program;
}

const Runtime& runtime_of(const model::Subject& subject) {
  for (const KnownRuntime& known : known_runtimes) {
    if (known.id == subject.runtime) return *known.runtime;
  }
  return any_program;
}

bool is_known_runtime(const model::Observation& seen) {
  return &runtime_of(seen) != &any_program;
}

bool needs_counter(std::string_view name) {
  return std::ranges::any_of(known_runtimes, [name](const KnownRuntime& known) { return known.needs_counter(name); });
}

}  // namespace gcmeter::runtimes
