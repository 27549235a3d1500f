#include "analysis/diagnose/collections.hpp"
#include "analysis/diagnose/finding_kind.hpp"
#include "analysis/diagnose/sizing.hpp"

namespace gcmeter::analysis::findings {
namespace {

constexpr std::int64_t fewest_calls = 5;
constexpr std::int64_t fewest_unproved_calls = 10;

/// Empty if nothing points to direct buffers.
std::string sign_of_buffers(const model::Run& run, std::int64_t calls) {
  const model::Trends& trends = run.trends;
  if (!run.explicit_callers.empty()) {
    return run.explicit_callers.front().name.starts_with("java.nio.Bits.")
               ? "The caller was the JDK, as it reserved memory for a direct buffer."
               : "";
  }
  if (trends.counted_phantoms > 0) {
    return 5 * trends.freed_phantoms >= 2 * trends.counted_phantoms
               ? "They freed phantom references, which is how direct buffers are released."
               : "";
  }
  return run.settings.max_direct && calls >= fewest_unproved_calls
             ? "The JDK makes that call when direct buffers reach their limit, which an option sets here. The program "
               "may also make it: from JDK 17 a recording names the caller."
             : "";
}

std::optional<Found> find_direct_memory(model::Run& run) {
  const model::Trends::ByMotive& these = run.trends.of(Motive::program);
  const std::int64_t calls = these.fulls.count > 0 ? these.fulls.count : these.collections;
  const std::string sign = sign_of_buffers(run, calls);
  if (calls < fewest_calls || sign.empty() || !(matters(run, these.pauses) || are_frequent(run, calls)))
    return std::nullopt;
  Found found = collections_for(run, Motive::program, "for System.gc()");
  found.add(sign, {});
  // Without the option, the limit is the size of the heap.
  const std::int64_t limit = run.settings.max_direct.value_or(heap_size(run));
  const std::int64_t memory = memory_of(run).value_or(INT64_MAX);
  const std::int64_t size = std::min(hotspot::rounded_up(10 * limit),
                                     hotspot::rounded_down(memory - (memory / 8) - heap_size(run) - (128 * mebibyte)));
  if (limit == 0 || size < 6 * limit) return found;
  found.options = {hotspot::size_option("-XX:MaxDirectMemorySize=", size)};
  found.facts.emplace_back("new_limit_bytes", size);
  found.remedy =
      "Reuse direct buffers instead of allocating new ones. Or let them take {new_limit_bytes}, which the process will "
      "then use beside its heap.";
  return found;
}

}  // namespace

constinit const FindingKind direct_memory{
    .code = "direct_memory",
    .title = "Direct buffers force collections",
    .found_when =
        "The JDK called `System.gc()` five times to free direct buffers. A recording names the caller, and a log shows "
        "the phantom references that were freed. Failing both, it takes ten calls and a `MaxDirectMemorySize`.",
    .order = 30,
    .find = find_direct_memory,
    .remedy =
        "Reuse direct buffers instead of allocating new ones. Memory has no room for a limit that is high enough.",
};

}  // namespace gcmeter::analysis::findings
