#include "findings/native_memory.hpp"

namespace gcmeter::findings {
namespace {

std::optional<Found> find_kill_for_memory(const Case& c) {
  if (c.run.ending != model::Ending::killed_for_memory) return std::nullopt;
  Found found{.evidence = "The JVM ended abruptly, just as the kernel killed a process for lack of memory."};
  if (const auto limit = c.run.settings.memory_limit)
    found.add("Its cgroup has a limit of {limit_bytes}.", {{"limit_bytes", *limit}});
  if (const auto heap = c.run.settings.max_heap)
    found.add("Its heap may grow to {max_heap_bytes}.", {{"max_heap_bytes", *heap}});
  if (c.run.memory && c.run.memory->is_split())
    found.add("At its last reading: {reading}", {{"reading", c.run.memory->text}});
  if (const auto use = use_that_killed(c)) blame(c, *use, found);
  return found;
}

}  // namespace

constinit const FindingKind killed_for_memory{
    .code = "killed_for_memory",
    .title = "The kernel killed the JVM for lack of memory",
    .found_when = "gcmeter saw a JVM end just as the kernel's count of such kills rose.",
    .cause = "The process passed the limit of its cgroup.",
    .usual_cure = "Limit the part that grew, or raise the limit.",
    .find = find_kill_for_memory,
    .remedy =
        "Give it more memory, or have it use less. If the heap fits well within the limit, look at direct buffers, "
        "threads, native libraries and the other processes that share it.",
    .role = FindingKind::Role::failure,
    .needs = FindingKind::Needs::a_watched_process,
};

}  // namespace gcmeter::findings
