#pragma once

#include <array>
#include <string_view>

/// The standard thread groups. Their names are part of the profile format.
namespace gcmeter::core::groups {

inline constexpr std::string_view gc_parallel_workers = "gc_parallel_workers";
inline constexpr std::string_view gc_conc_mark = "gc_conc_mark";
inline constexpr std::string_view gc_conc_refine = "gc_conc_refine";
inline constexpr std::string_view gc_service = "gc_service";
inline constexpr std::string_view conc_dedup = "conc_dedup";
inline constexpr std::string_view vm = "vm";
inline constexpr std::string_view gc_workers = "gc_workers";
inline constexpr std::string_view gc_control = "gc_control";
inline constexpr std::string_view gc_threads = "gc_threads";
inline constexpr std::string_view gc_operations = "gc_operations";
inline constexpr std::string_view jit = "jit";
inline constexpr std::string_view application = "application";
inline constexpr std::string_view unattributed = "unattributed";

struct Standard {
  std::string_view name;
  std::string_view label;
};

/// In the order of a profile.
inline constexpr std::array<Standard, 13> standard{{
    {gc_threads, "GC threads"},
    {gc_parallel_workers, "Parallel workers"},
    {gc_conc_mark, "Concurrent marking"},
    {gc_conc_refine, "Concurrent refinement"},
    {gc_service, "Service thread"},
    {conc_dedup, "String deduplication"},
    {vm, "VM thread"},
    {gc_workers, "Workers"},
    {gc_control, "Control threads"},
    {gc_operations, "GC operations"},
    {jit, "JIT compilers"},
    {application, "Application"},
    {unattributed, "Unattributed"},
}};

/// What a table calls the group: a user's own group goes by its name.
constexpr std::string_view label(std::string_view name) {
  for (const Standard& group : standard) {
    if (group.name == name) return group.label;
  }
  return name;
}

/// Whether the group is what remains of the process after all the others.
constexpr bool is_remainder(std::string_view name) {
  return name == application || name == unattributed;
}

}  // namespace gcmeter::core::groups
