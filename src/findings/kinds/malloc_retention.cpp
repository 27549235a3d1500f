#include "findings/collections.hpp"
#include "findings/native_memory.hpp"

namespace gcmeter::findings {
namespace {

std::optional<Found> find_malloc_retention(const Case& c) {
  const model::MemoryPoint uses = uses_of(c);
  // A job gives it all back when it ends.
  if (c.is_job || uses.malloc_free < std::max(48 * mebibyte, uses.resident.value_or(0) / 5)) return std::nullopt;
  Found found{"{use_bytes} of its {resident_bytes} have been freed, and are still resident.",
              {{"resident_bytes", uses.resident.value_or(0)}}};
  blame(c, Use::malloc_free, found);
  return found;
}

}  // namespace

constinit const FindingKind malloc_retention{
    .code = "malloc_retention",
    .title = "malloc keeps much memory that was freed",
    .found_when = "Whole pages that glibc's malloc has freed and keeps are 48 MiB, and a fifth of the process.",
    .cause = "glibc keeps freed memory in an arena for each thread.",
    .usual_cure = "Set `MALLOC_ARENA_MAX`, or `-XX:TrimNativeHeapInterval`.",
    .find = find_malloc_retention,
    .needs = FindingKind::Needs::memory_readings,
};

}  // namespace gcmeter::findings
