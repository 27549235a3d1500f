#include "runtimes/hotspot/thread_roles.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <string>

#include "core/groups.hpp"
#include "core/parse.hpp"

namespace gcmeter::runtimes::hotspot {
namespace {

using enum model::Collector;
using namespace core::groups;

constexpr auto known_roles = std::to_array<ThreadRole>({
    {"VM Thread", vm},

    {"GC Thread#%", gc_parallel_workers, {parallel, cms, g1}},
    {"ParGC Thread#%", gc_parallel_workers, {parallel}},                 // 8, 11
    {"GC task thread#% (ParallelGC)", gc_parallel_workers, {parallel}},  // some builds of 8
    // Some builds of 8. What tells paused workers from concurrent ones is cut off.
    {"Gang worker#% (Parallel GC Threads)", gc_workers, {parallel, cms, g1}},

    {"CMS Main Thread", gc_conc_mark, {cms}},
    {"CMS Thread#%", gc_conc_mark, {cms}},
    {"Concurrent Mark-Sweep GC Thread", gc_conc_mark, {cms}},  // some builds of 8

    {"G1 Main Marker", gc_conc_mark, {g1}},
    {"G1 Conc#%", gc_conc_mark, {g1}},
    {"G1 Marker#%", gc_conc_mark, {g1}},                        // 8
    {"G1 Main Concurrent Mark GC Thread", gc_conc_mark, {g1}},  // some builds of 8
    {"G1 Refine#%", gc_conc_refine, {g1}},
    {"G1 Concurrent Refinement Thread#%", gc_conc_refine, {g1}},  // some builds of 8
    {"G1 Refine Control", gc_conc_refine, {g1}},                  // 26
    {"G1 Refinement Workers#%", gc_conc_refine, {g1}},            // 26
    // On 8 a refinement thread may publish its name before it has been given one.
    {.name = "Unknown Thread", .group = gc_conc_refine, .collectors = {g1}, .early = true},
    {"G1 Service", gc_service, {g1}},
    {"G1 Young RemSet Sampling", gc_service, {g1}},  // 11

    {"ZWorker#%", gc_workers, {zgc}},
    {"ZDriver", gc_control, {zgc}},
    {"ZDirector", gc_control, {zgc}},
    {"ZStat", gc_control, {zgc}},
    {"ZUnmapper", gc_control, {zgc}},
    {"ZUncommitter", gc_control, {zgc}},
    {"ZUncommitter#%", gc_control, {zgc}},  // 25
    {"RuntimeWorker#%", gc_workers, {zgc}},
    {.name = "ZWorkerYoung#%", .group = gc_workers, .collectors = {zgc}, .generational = true},
    {.name = "ZWorkerOld#%", .group = gc_workers, .collectors = {zgc}, .generational = true},
    {.name = "ZDriverMinor", .group = gc_control, .collectors = {zgc}, .generational = true},
    {.name = "ZDriverMajor", .group = gc_control, .collectors = {zgc}, .generational = true},
    // 21 to 23 with one generation.
    {"XWorker#%", gc_workers, {zgc}},
    {"XDriver", gc_control, {zgc}},
    {"XDirector", gc_control, {zgc}},
    {"XStat", gc_control, {zgc}},
    {"XUnmapper", gc_control, {zgc}},
    {"XUncommitter", gc_control, {zgc}},

    {"Shenandoah GC Threads#%", gc_workers, {shenandoah}},
    {"Safepoint Cleanup Thread#%", gc_workers, {shenandoah}},
    {"Shenandoah Control Thread", gc_control, {shenandoah}},
    {"Shenandoah Uncommit Thread", gc_control, {shenandoah}},
    {.name = "Shenandoah Regulator Thread", .group = gc_control, .collectors = {shenandoah}, .generational = true},
    // The names in OpenJDK's main line.
    {"ShenWorker#%", gc_workers, {shenandoah}},
    {"ShenControl", gc_control, {shenandoah}},
    {"ShenUncommit", gc_control, {shenandoah}},
    {.name = "ShenRegulator", .group = gc_control, .collectors = {shenandoah}, .generational = true},

    {"StringDedupThread", conc_dedup},            // 21
    {"StringDedupProcessor", conc_dedup},         // 17
    {"StrDedup", conc_dedup},                     // 11
    {"G1 StrDedup", conc_dedup},                  // 8
    {"String Deduplication Thread", conc_dedup},  // some builds of 8

    {"C1 CompilerThread%", jit},
    {"C2 CompilerThread%", jit},
    {"JVMCI CompilerThread%", jit},
    {"JVMCI-native CompilerThread%", jit},
    {"Sweeper thread", jit},
});

/// The last run of digits in a thread's name, or "0" where the number was cut off.
std::string_view number_in(std::string_view name) {
  constexpr std::string_view digits = "0123456789";
  const std::size_t last = name.find_last_of(digits);
  if (last == std::string_view::npos) return "0";
  const std::size_t first = name.find_last_not_of(digits, last) + 1;
  return name.substr(first, last + 1 - first);
}

/// A long name loses either its end or, in newer JDKs, its middle.
bool appears_as(std::string_view full, std::string_view seen) {
  if (full.size() <= model::thread_name_limit) return full == seen;
  if (seen.size() != model::thread_name_limit) return false;
  return full.starts_with(seen) ||
         (seen.substr(7, 2) == ".." && full.starts_with(seen.substr(0, 7)) && full.ends_with(seen.substr(9)));
}

bool matches(std::string_view pattern, std::string_view seen) {
  if (!seen.starts_with(pattern.substr(0, 4))) return false;
  std::string full{pattern};
  if (const std::size_t at = full.find('%'); at != std::string::npos) full.replace(at, 1, number_in(seen));
  return appears_as(full, seen);
}

/// The role that the name suggests, unless the thread is one that the launcher made.
const ThreadRole* claimed_role(const model::Observation& observation, const model::ThreadUsage& thread) {
  const bool of_launcher = thread.birth_order < (observation.identity.jdk_launcher ? 2 : 1);
  return of_launcher ? nullptr : find_role(thread.name);
}

/// A pool that grows while the JVM runs adds "GC Thread#3" only after "GC Thread#2".
bool continues_pool(std::string_view name, const std::set<std::string_view>& earlier) {
  const std::size_t number_at = name.rfind('#') + 1;
  const auto number = core::to_integer<int>(name.substr(number_at));
  if (!number || *number == 0) return true;
  return earlier.contains(std::string{name.substr(0, number_at)} + std::to_string(*number - 1));
}

/// The group that every JVM with this collector has a thread in from its start, if there is one.
std::optional<std::string_view> essential_group(model::Collector collector) {
  switch (collector) {
    case cms:
      return gc_conc_mark;
    case parallel:
    case g1:
      return gc_parallel_workers;
    case zgc:
    case shenandoah:
      return gc_workers;
    default:
      return std::nullopt;
  }
}

}  // namespace

std::span<const ThreadRole> thread_roles() {
  return known_roles;
}

const ThreadRole* find_role(std::string_view thread_name) {
  const auto* const found =
      std::ranges::find_if(known_roles, [&](const ThreadRole& role) { return matches(role.name, thread_name); });
  return found == known_roles.end() ? nullptr : found;
}

std::vector<const ThreadRole*> jvm_roles(const model::Observation& observation,
                                         std::optional<model::Collector> collector) {
  std::vector<const ThreadRole*> roles;
  std::set<std::string_view> names;
  bool java_may_run = false;  // No Java code runs before the VM thread exists.
  for (const model::ThreadUsage& thread : observation.threads) {
    const ThreadRole* role = observation.identity.jvm ? claimed_role(observation, thread) : nullptr;
    if (role && java_may_run) {
      const bool fits = collector ? role->collectors.contains(*collector) : role->collectors == CollectorSet::all();
      // A name at the kernel's limit may have lost what made it unique.
      const bool whole_name = thread.name.size() < model::thread_name_limit;
      if (!fits || role->early || (whole_name && (names.contains(thread.name) || !continues_pool(thread.name, names))))
        role = nullptr;
    }
    if (role) names.insert(thread.name);
    if (role && role->group == vm) java_may_run = true;
    roles.push_back(role);
  }
  return roles;
}

std::optional<model::Collector> collector_by_threads(const model::Observation& observation) {
  auto candidates = CollectorSet::all();
  for (const model::ThreadUsage& thread : observation.threads) {
    const ThreadRole* role = claimed_role(observation, thread);
    if (!role) continue;
    // Parallel has workers alone. G1 and CMS have the same workers, and threads of their own besides.
    if (role->group == vm) return candidates == CollectorSet::all() ? std::nullopt : candidates.first();
    candidates = candidates & role->collectors;
  }
  return std::nullopt;
}

bool gc_threads_are_named(const model::Observation& observation, std::optional<model::Collector> collector,
                          const std::vector<const ThreadRole*>& roles) {
  const auto has = [&](std::string_view group) {
    return std::ranges::any_of(roles, [&](const ThreadRole* role) { return role != nullptr && role->group == group; });
  };
  if (!has(vm)) return false;
  if (collector) {
    const auto essential = essential_group(*collector);
    return !essential || has(*essential) || has(gc_workers);
  }
  // Some builds name the VM thread but not Parallel's workers, which are the first threads that the JVM creates.
  const auto& first = observation.first_names;
  return first.size() < 3 || first[2] != first[0];
}

}  // namespace gcmeter::runtimes::hotspot
