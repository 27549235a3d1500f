#include "runtimes/hotspot/jvm_threads.hpp"

#include <algorithm>
#include <set>

#include "core/groups.hpp"
#include "core/parse.hpp"

namespace gcmeter::runtimes::hotspot {
namespace {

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

}  // namespace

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
    if (role && role->group == core::groups::vm) java_may_run = true;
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
    if (role->group == core::groups::vm) return candidates == CollectorSet::all() ? std::nullopt : candidates.first();
    candidates = candidates & role->collectors;
  }
  return std::nullopt;
}

bool gc_threads_are_named(const model::Observation& observation, std::optional<model::Collector> collector,
                          const std::vector<const ThreadRole*>& roles) {
  const auto has = [&](std::string_view group) {
    return std::ranges::any_of(roles, [&](const ThreadRole* role) { return role != nullptr && role->group == group; });
  };
  if (!has(core::groups::vm)) return false;
  if (collector) {
    const auto essential = essential_group(*collector);
    return !essential || has(*essential) || has(core::groups::gc_workers);
  }
  // Some builds name the VM thread but not Parallel's workers, which are the first threads that the JVM creates.
  const auto& first = observation.first_names;
  return first.size() < 3 || first[2] != first[0];
}

}  // namespace gcmeter::runtimes::hotspot
