#include <algorithm>
#include <array>

#include "model/result.hpp"
#include "model/sums.hpp"
#include "runtimes/hotspot/advice.hpp"
#include "runtimes/hotspot/counters.hpp"
#include "runtimes/hotspot/flags.hpp"
#include "runtimes/hotspot/heap_counters.hpp"
#include "runtimes/hotspot/hotspot.hpp"
#include "runtimes/hotspot/java_command.hpp"
#include "runtimes/hotspot/thread_roles.hpp"
#include "runtimes/thread_groups.hpp"

namespace gcmeter::runtimes::hotspot {
namespace {

using model::Collector;
using model::Observation;

const model::NoteKind pauses_not_counted_note{
    "pauses_not_counted",
    "The counters of Shenandoah, and of ZGC on JDK 11, do not count pauses. Give the JVM a log.",
    "This collector has no counter of pauses alone. They are part of the "
    "stopped time, and a GC log (-Xlog:gc) lists them.",
    {.is_answered_by = model::has_single_pauses}};
const model::NoteKind pauses_undercounted_note{
    "pauses_undercounted",
    "The counters of G1 on JDK 8 leave out remark and cleanup pauses. Give the JVM a log.",
    "This JDK does not count G1's remark and cleanup pauses. They are part "
    "of the stopped time, and a GC log (-Xloggc:FILE) lists them.",
    {.is_answered_by = model::has_single_pauses}};
const model::NoteKind counters_incomplete_note{
    "counters_incomplete",
    "The JVM's counters are missing or went back. Measure again, or read a log.",
    "The JVM's pause or safepoint counters are missing or went back. If it "
    "was still starting, measure again; a GC log also lists its pauses.",
    {.is_answered_by = model::has_pauses_and_safepoints}};
const model::NoteKind stopped_time_unknown_note{
    "stopped_time_unknown",
    "On JDK 12 to 16 it is not known whether the counter of stopped time includes reaching the safepoint. Give the JVM "
    "a log with safepoints.",
    "What this JDK's counter of stopped time includes is not known. -Xlog:safepoint logs each stop.",
    {.is_answered_by = model::has_stopped_time}};
const model::NoteKind no_hsperfdata_note{
    "no_hsperfdata",
    "The JVM's counters cannot be had: because of an option, a uid with no passwd "
    "entry, a lack of permission, or a damaged file. Mend the reason that the note gives.",
    "Pauses and safepoints are unknown: {reason}",
    {.is_answered_by = model::has_pauses_and_safepoints}};
const model::NoteKind memory_denied_note{
    "memory_denied",
    "The kernel does not let gcmeter read the JVM's memory. Run gcmeter as root, or with `CAP_SYS_PTRACE`.",
    "gcmeter may not read this JVM's memory. With CAP_SYS_PTRACE, which root has, "
    "it would add {also}the flags in effect, all the parts of its memory, "
    "and the thread that holds up a safepoint.",
    {.concerns_memory = true}};
const model::NoteKind jvm_not_started_note{"jvm_not_started",
                                           "The JVM had not finished starting. Look at its own output.",
                                           "The JVM had not finished starting, so it has no GC figures."};
const model::NoteKind gc_threads_unknown_note{
    "gc_threads_unknown", "The JVM's threads have no names, as in older builds of JDK 8. Use a later build.",
    "GC CPU is unknown: no threads have the names of the JVM's GC and VM threads. Older builds of JDK 8 call every "
    "thread \"java\", so use a recent build."};

std::optional<bool> is_generational(const Observation& observation, std::optional<Collector> collector) {
  if (!collector) return std::nullopt;
  if (const auto traits = model::traits_of(collector); !traits.has_modes()) return traits.collects;
  const auto roles = jvm_roles(observation, collector);
  if (!gc_threads_are_named(observation, collector, roles)) return std::nullopt;
  return std::ranges::any_of(roles, [](const ThreadRole* role) { return role != nullptr && role->generational; });
}

void describe(const Observation& observation, model::Subject& subject) {
  const JavaCommand command{observation.identity, observation.counters};
  subject.runtime = model::Runtime::hotspot;
  subject.options = command.gc_options();
  if (observation.counters) {
    subject.version = java_version(*observation.counters);
    subject.collector = collector_of(*observation.counters);
  }
  if (!subject.collector) subject.collector = collector_by_threads(observation);
  if (!subject.collector) subject.collector = command.collector();
  subject.generational = is_generational(observation, subject.collector);
}

std::optional<model::Pauses> pauses_in(const model::Counters& now, const std::optional<model::Counters>& before) {
  auto pauses = pauses_of(now);
  if (!pauses || !before) return pauses;
  const model::Pauses earlier = pauses_of(*before).value_or(model::Pauses{});
  pauses->count = rise(earlier.count, pauses->count);
  pauses->total = rise(earlier.total, pauses->total);
  return pauses->count && pauses->total ? pauses : std::nullopt;
}

std::optional<model::Safepoints> safepoints_in(const model::Counters& now,
                                               const std::optional<model::Counters>& before) {
  const auto safepoints = safepoints_of(now);
  if (!safepoints || !before) return safepoints;
  const auto earlier = safepoints_of(*before);
  if (!earlier || earlier->count > safepoints->count) return std::nullopt;
  return model::Safepoints{safepoints->count - earlier->count, rise(earlier->stopped, safepoints->stopped),
                           rise(earlier->reach, safepoints->reach)};
}

void add_stops(const model::Counters& now, const std::optional<model::Counters>& before, model::Run& run) {
  run.sources.push_back({model::SourceKind::hsperfdata});
  run.fingerprint = fingerprint_of(now, run.start_time);
  run.pauses = pauses_in(now, before);
  run.safepoints = safepoints_in(now, before);
  add_memory(now, run);
  const bool uncounted = model::traits_of(run.subject.collector).is_concurrent;
  if (!run.pauses && uncounted) {
    run.warnings.push_back(pauses_not_counted_note());
  } else if (!run.pauses || !run.safepoints) {
    run.warnings.push_back(counters_incomplete_note());
  } else if (run.pauses->bound == model::Bound::lower) {
    run.warnings.push_back(pauses_undercounted_note());
  }
  if (run.safepoints && !run.safepoints->stopped) {
    run.warnings.push_back(stopped_time_unknown_note());
  }
}

/// The kernel counts a page once for each address that it is mapped at.
std::optional<std::int64_t> peak_rss_with_one_heap(const Observation& seen) {
  constexpr std::int64_t views = 3;
  const std::int64_t committed = seen.counters ? heap_of(*seen.counters, Collector::zgc).committed.value_or(0) : 0;
  const std::int64_t heap = std::max(std::min(seen.peak_shared_bytes, committed), seen.peak_shared_bytes / views);
  return seen.peak_rss_bytes ? std::optional{std::min(*seen.peak_rss_bytes, seen.peak_unshared_bytes + heap)}
                             : std::nullopt;
}

bool never_started(const Observation& observation) {
  // The launcher has two threads, and a JVM that runs has several more.
  return observation.counters ? !initialised_at(*observation.counters) : observation.first_names.size() < 3;
}

}  // namespace

std::string explain_missing_counters(const model::Identity& identity, const model::CountersGap& gap) {
  using enum model::CountersGap::Reason;
  const JavaCommand command{identity, std::nullopt};
  if (command.flag("UsePerfData") == false) return "the JVM runs with -XX:-UsePerfData. Start it without that option.";
  if (command.flag("PerfDisableSharedMem") == true) {
    return "the JVM runs with -XX:+PerfDisableSharedMem. Start it without that option.";
  }
  const unsigned uid = identity.uid.value_or(0);
  switch (gap.reason) {
    case no_permission:
      return fmt::format("this user may not read the process's counters. Run gcmeter as {}root.",
                         uid > 0 ? fmt::format("uid {} or as ", uid) : "");
    case unknown_user:
      return fmt::format("uid {} has no passwd entry, so the JVM publishes no counters. Give it an entry.", uid);
    case deleted:
      return "the hsperfdata file was deleted, perhaps by a cleaner of /tmp. Root can still read it.";
    case unreadable:
      return fmt::format("the hsperfdata file is unusable ({}). The JVM makes a new one when restarted.", gap.detail);
    case not_published:
      break;
  }
  return "the JVM publishes no hsperfdata file. It needs a writable /tmp, and neither -XX:-UsePerfData nor "
         "-XX:+PerfDisableSharedMem. Of containers that share one /tmp, only the first JVM with each pid gets a file.";
}

bool HotSpot::has_started(const Observation& seen) const {
  // By this age a JVM has named its threads, if it ever does.
  constexpr WallTime started_up{std::chrono::seconds{5}};
  model::Subject subject;
  describe(seen, subject);
  const bool has_gc_threads = gc_threads_are_named(seen, subject.collector, jvm_roles(seen, subject.collector));
  if (!has_gc_threads && never_started(seen)) return false;
  return seen.wall >= started_up || (seen.counters ? is_ready(*seen.counters) : has_gc_threads);
}

void HotSpot::measure(const Observation& seen, std::span<const model::GroupRule> rules, model::Run& run) const {
  describe(seen, run.subject);
  if (maps_heap_thrice(run.subject)) run.peak_rss_bytes = peak_rss_with_one_heap(seen);
  measure_threads(seen, rules, run, never_started(seen) ? jvm_not_started_note() : gc_threads_unknown_note());
  if (jvm_not_started_note.is_among(run.warnings)) return;
  if (!seen.counters)
    run.warnings.push_back(
        no_hsperfdata_note({{"reason", explain_missing_counters(seen.identity, seen.counters_gap)}}));
  if (seen.memory_denied) run.warnings.push_back(memory_denied_note({{"also", seen.counters ? "" : "its counters, "}}));
  if (seen.counters)
    add_stops(*seen.counters, started_after(*seen.counters, seen.start_time) ? std::nullopt : seen.counters_before,
              run);
  add_flags(seen.flags, run);
}

model::Run HotSpot::measure_again(const Observation& seen, const model::Subject& subject) const {
  model::Run run;
  run.cpu = group_cpu(seen, subject.collector, {}, run.warnings);
  if (!seen.counters) return run;
  run.pauses = pauses_of(*seen.counters);
  run.safepoints = safepoints_of(*seen.counters);
  return run;
}

void HotSpot::read_counters(const Observation& saved, model::Run& run) const {
  describe(saved, run.subject);
  if (!saved.counters) return;
  add_stops(*saved.counters, std::nullopt, run);
  run.out_of_memory = lack_of_memory_in(*saved.counters);
}

bool needs_counter(std::string_view name) {
  if (name.starts_with("sun.gc.generation.") || name.starts_with("sun.gc.metaspace.")) {
    return name.ends_with("used") || name.ends_with(".capacity") ||
           (name.find(".space.") == std::string_view::npos &&
            (name.ends_with(".name") || name.ends_with(".maxCapacity")));
  }
  constexpr auto prefixes =
      std::to_array<std::string_view>({"sun.gc.collector.", "sun.rt.safepoint", "sun.os.hrt.", "sun.gc.policy.name",
                                       "java.property.java.vm.specification.version"});
  return std::ranges::any_of(prefixes, [name](std::string_view prefix) { return name.starts_with(prefix); });
}

}  // namespace gcmeter::runtimes::hotspot
