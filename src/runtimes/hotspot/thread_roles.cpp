#include "runtimes/hotspot/thread_roles.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <string>

#include "core/groups.hpp"
#include "model/observation.hpp"

namespace gcmeter::runtimes::hotspot {
namespace {

using enum model::Collector;
using namespace core::groups;

constexpr auto roles = std::to_array<ThreadRole>({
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

}  // namespace

std::optional<model::Collector> CollectorSet::first() const {
  if (bits_ == 0) return std::nullopt;
  return static_cast<model::Collector>(std::countr_zero(bits_));
}

std::span<const ThreadRole> thread_roles() {
  return roles;
}

const ThreadRole* find_role(std::string_view thread_name) {
  const auto* const found =
      std::ranges::find_if(roles, [&](const ThreadRole& role) { return matches(role.name, thread_name); });
  return found == roles.end() ? nullptr : found;
}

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

}  // namespace gcmeter::runtimes::hotspot
