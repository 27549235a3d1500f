#include "runtimes/runtime.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "model/sums.hpp"
#include "runtimes/hotspot/hotspot.hpp"
#include "runtimes/hotspot/triggers.hpp"
#include "runtimes/native/library_host.hpp"
#include "runtimes/openj9/openj9.hpp"
#include "runtimes/thread_groups.hpp"

namespace gcmeter::runtimes {
namespace {

const model::NoteKind not_a_jvm_note{
    "not_a_jvm",
    "The process is neither a HotSpot JVM nor a host of the library. Name its GC threads with `--gc-group`.",
    "This is not a HotSpot JVM or a host of libgcmeter, so its GC threads are not "
    "known. Name them with --gc-group NAME=GLOB."};
const model::NoteKind no_schedstat_note{
    "no_schedstat",
    "The kernel gives thread times in ticks of 10 ms, and no wait for a CPU. Measure over a longer time.",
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

bool has_words(std::string_view name, std::string_view words) {
  const auto lower = [](char c) { return std::tolower(static_cast<unsigned char>(c)); };
  return !std::ranges::search(name, words, {}, lower, lower).empty();
}

Meaning Runtime::meaning_of(std::string_view name) const {
  using model::Reason;
  using enum model::Work;
  static constexpr auto pauses = std::to_array<Wording<Reason>>({
      {"mixed", Reason::mixed},
      {"young", Reason::young},
      {"minor", Reason::young},
      {"nursery", Reason::young},
      {"scavenge", Reason::young},
      {"partial", Reason::young},
      {"generation ", Reason::young},
      {"mark", Reason::marking},
      {"concurrent", Reason::marking},
  });
  static constexpr auto phases = std::to_array<Wording<model::Work>>({
      {"terminat", idle_workers},
      {"remembered", remembered_sets},
      {"card", remembered_sets},
      {"unload", class_unloading},
      {"weak", references},
      {"finaliz", references},
      {"root", roots},
      {"copy", copying},
      {"evacuat", copying},
      {"scavenge", copying},
      {"mark", marking},
      {"compact", compacting},
      {"sweep", compacting},
  });
  // Hosts of the library are told to borrow HotSpot's words for triggers.
  return {hotspot::motive_of(name), look_up(pauses, name).value_or(Reason::unknown), look_up(phases, name),
          name == "Concurrent Sweep"};
}

std::string Runtime::remedy_for_work(const findings::Case& /*c*/, const model::Stop::Pause& pause,
                                     model::Work /*most*/) const {
  if (pause.failure) return std::string{findings::heap_exhausted.remedy};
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

const Runtime& runtime_of(std::optional<model::Runtime> id) {
  for (const KnownRuntime& known : known_runtimes) {
    if (known.id == id) return *known.runtime;
  }
  return any_program;
}

bool is_known_runtime(const model::Observation& seen) {
  return &runtime_of(seen) != &any_program;
}

std::vector<const findings::FindingKind*> all_findings() {
  std::vector<const findings::FindingKind*> kinds{findings::general_kinds().begin(), findings::general_kinds().end()};
  for (const KnownRuntime& known : known_runtimes) {
    append_new(kinds, {known.runtime->own_findings().begin(), known.runtime->own_findings().end()});
  }
  std::ranges::sort(kinds, {}, &findings::FindingKind::code);
  return kinds;
}

bool needs_counter(std::string_view name) {
  return std::ranges::any_of(known_runtimes, [name](const KnownRuntime& known) { return known.needs_counter(name); });
}

}  // namespace gcmeter::runtimes
