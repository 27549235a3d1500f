#include "runtimes/hotspot/sizing.hpp"

namespace gcmeter::runtimes::hotspot {
namespace {

constexpr std::int64_t fewest_calls = 5;
constexpr std::int64_t fewest_unproved_calls = 10;

/// Empty if nothing points to direct buffers.
std::string sign_of_buffers(const Case& c, std::int64_t calls) {
  const model::Trends& trends = c.trends;
  if (!c.run.samples.explicit_callers.empty()) {
    return c.run.samples.explicit_callers.front().name.starts_with("java.nio.Bits.")
               ? "The caller was the JDK, as it reserved memory for a direct buffer."
               : "";
  }
  if (trends.counted_phantoms > 0) {
    return 5 * trends.freed_phantoms >= 2 * trends.counted_phantoms
               ? "They freed phantom references, which is how direct buffers are released."
               : "";
  }
  return c.run.settings.max_direct && calls >= fewest_unproved_calls
             ? "The JDK makes that call when direct buffers reach their limit, which an option sets here. The program "
               "may also make it: from JDK 17 a recording names the caller."
             : "";
}

std::optional<Found> find_direct_memory(const Case& c) {
  const model::Trends::ByMotive& these = c.trends.of(Motive::program);
  const std::int64_t calls = these.fulls.count > 0 ? these.fulls.count : these.collections;
  const std::string sign = sign_of_buffers(c, calls);
  if (calls < fewest_calls || sign.empty() || !(c.matters(these.pauses) || are_frequent(c, calls))) return std::nullopt;
  Found found = collections_for(c, Motive::program, "for System.gc()");
  found.add(sign, {});
  // Without the option, the limit is the size of the heap.
  const std::int64_t limit = c.run.settings.max_direct.value_or(heap_size(c));
  const std::int64_t memory = memory_of(c.run).value_or(INT64_MAX);
  const std::int64_t size =
      std::min(rounded_up(10 * limit), rounded_down(memory - (memory / 8) - heap_size(c) - (128 * mebibyte)));
  if (limit == 0 || size < 6 * limit) return found;
  found.options = {size_option("-XX:MaxDirectMemorySize=", size)};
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
    .cause = "Direct buffers are at their limit, and only a collection frees them.",
    .usual_cure = "Reuse the buffers, or raise `-XX:MaxDirectMemorySize`.",
    .find = find_direct_memory,
    .remedy =
        "Reuse direct buffers instead of allocating new ones. Memory has no room for a limit that is high enough.",
    .replaces = {&explicit_gc},
};

}  // namespace gcmeter::runtimes::hotspot
