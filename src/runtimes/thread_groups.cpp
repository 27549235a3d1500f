#include "runtimes/thread_groups.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "core/groups.hpp"
#include "model/merge.hpp"
#include "runtimes/hotspot/thread_roles.hpp"

namespace gcmeter::runtimes {
namespace {

namespace groups = core::groups;
using hotspot::ThreadRole;
using model::CpuGroup;
using model::GroupRule;

const model::NoteKind lookalike_thread_note{
    "lookalike_thread", "An application thread has the name of a GC thread. Rename it, or take GC CPU as too high.",
    "A thread named \"{name}\" is not one of the JVM's own, and is counted as the application's."};
const model::NoteKind group_empty_note{
    "group_empty", "No thread went to one of the user's groups. Check the glob against the names in `/proc`.",
    "No thread went to the group {group}. The first matching glob wins, and a JVM's "
    "GC and VM threads keep their groups. `ps -L -o comm -p PID` lists the names."};

/// A thread that still has its creator's name looks like an impostor too, but has hardly run.
constexpr core::CpuTime noticeable{std::chrono::milliseconds{10}};

bool matches(const GroupRule& rule, const std::string& name) {
  if (::fnmatch(rule.glob.c_str(), name.c_str(), 0) == 0) return true;
  // Users know a thread by its whole name, of which the kernel keeps the start.
  return name.size() == model::thread_name_limit && rule.glob.starts_with(name);
}

const GroupRule* first_match(std::span<const GroupRule> rules, const std::string& name) {
  const auto found = std::ranges::find_if(rules, [&](const GroupRule& rule) { return matches(rule, name); });
  return found == rules.end() ? nullptr : &*found;
}

/// The threads that make up a JVM's GC figure stay in their groups, so a wide glob cannot empty it.
bool is_fixed(const ThreadRole* role) {
  return role != nullptr && role->group != groups::jit;
}

void warn_of_lookalikes(const model::Observation& observation, const std::vector<const ThreadRole*>& roles,
                        std::vector<model::Warning>& warnings) {
  for (std::size_t i = 0; i < roles.size(); ++i) {
    const model::ThreadUsage& thread = observation.threads[i];
    if (roles[i] || thread.cpu < noticeable || !hotspot::find_role(thread.name)) continue;
    warnings.push_back(lookalike_thread_note({{"name", thread.name}}));
    return;
  }
}

}  // namespace

std::optional<std::size_t> thread_kind(std::string_view name, std::span<const GroupRule> rules) {
  const auto roles = hotspot::thread_roles();
  const ThreadRole* role = hotspot::find_role(name);
  const GroupRule* rule = first_match(rules, std::string{name});
  if (!role && !rule) return std::nullopt;
  const std::size_t role_index = role ? static_cast<std::size_t>(role - roles.data()) : roles.size();
  const std::size_t rule_index = rule ? static_cast<std::size_t>(rule - rules.data()) : rules.size();
  return (rule_index * (roles.size() + 1)) + role_index;
}

std::string_view group_of_kind(std::size_t kind, std::span<const GroupRule> rules) {
  const auto roles = hotspot::thread_roles();
  const std::size_t role_index = kind % (roles.size() + 1);
  const std::size_t rule_index = kind / (roles.size() + 1);
  const bool by_role = role_index < roles.size() && (rule_index == rules.size() || is_fixed(&roles[role_index]));
  return by_role ? roles[role_index].group : rules[rule_index].name;
}

bool never_starts_a_process(std::size_t kind) {
  const auto roles = hotspot::thread_roles();
  const std::size_t role_index = kind % (roles.size() + 1);
  return role_index < roles.size() && roles[role_index].group != core::groups::vm;
}

bool matches_any(std::span<const GroupRule> rules, std::span<const model::ThreadUsage> threads) {
  return std::ranges::any_of(threads, [&](const auto& thread) { return first_match(rules, thread.name) != nullptr; });
}

void warn_of_empty_groups(std::span<const GroupRule> rules, model::Run& run) {
  if (!run.cpu) return;
  std::set<std::string_view> named;
  for (const CpuGroup& group : run.cpu->groups) named.insert(group.name);
  for (const GroupRule& rule : rules) {
    if (!named.insert(rule.name).second) continue;
    run.warnings.push_back(group_empty_note({{"group", rule.name}}));
  }
}

model::Cpu group_cpu(const model::Observation& observation, std::optional<model::Collector> collector,
                     std::span<const GroupRule> rules, std::vector<model::Warning>& warnings) {
  const auto roles = hotspot::jvm_roles(observation, collector);
  const bool named = hotspot::gc_threads_are_named(observation, collector, roles);
  const bool collects = model::traits_of(collector).collects;

  model::Cpu cpu;
  core::CpuTime grouped;
  core::CpuTime gc;
  bool gc_by_rule = false;
  for (std::size_t i = 0; i < roles.size(); ++i) {
    const model::ThreadUsage& thread = observation.threads[i];
    CpuGroup group{.cpu = thread.cpu, .run_queue = thread.run_queue, .threads = thread.threads};
    if (const GroupRule* rule = named && is_fixed(roles[i]) ? nullptr : first_match(rules, thread.name)) {
      gc_by_rule |= rule->gc;
      group.name = rule->name;
      group.gc = rule->gc;
    } else if (roles[i]) {
      group.name = roles[i]->group;
      group.gc = named && collects && is_fixed(roles[i]);
    } else {
      continue;
    }
    grouped += group.cpu;
    if (group.gc) gc += group.cpu;
    add_by_key(cpu.groups, group);
  }

  // The clocks are not read at one instant, so over a short window the threads can be a little ahead of the process.
  cpu.process = std::max(observation.process_cpu, grouped);
  if (named) {
    cpu.gc = gc;
    cpu.bound = collects ? model::Bound::upper : model::Bound::exact;
  } else if (gc_by_rule) {
    cpu.gc = gc;
    cpu.bound = model::Bound::lower;
  }
  add_by_key(cpu.groups,
             {.name = std::string{cpu.gc ? groups::application : groups::unattributed}, .cpu = cpu.process - grouped});

  if (named) warn_of_lookalikes(observation, roles, warnings);
  return cpu;
}

}  // namespace gcmeter::runtimes
