#include "analysis/diagnose/finding_kind.hpp"
#include "analysis/diagnose/sizing.hpp"

namespace gcmeter::analysis::findings {
namespace {

std::optional<Found> find_container_limit(model::Run& run) {
  const auto memory = memory_of(run);
  const std::int64_t heap = run.settings.max_heap ? heap_size(run) : 0;
  if (!memory || heap == 0) return std::nullopt;
  const std::int64_t beside = beside_the_heap(run);
  if (run.settings.memory_limit ? heap + beside <= *memory : heap < *memory - (*memory / 20)) return std::nullopt;
  Found found{
      "The heap may grow to {max_heap_bytes}, and the JVM needs about {beside_bytes} more. It has {memory_bytes}, "
      "and past that the kernel kills it without an OutOfMemoryError.",
      {{"max_heap_bytes", heap},
       {"beside_bytes", beside},
       {"memory_bytes", *memory},
       {"wanted_memory_bytes", hotspot::rounded_up(heap + std::max(heap / 3, 2 * beside))}}};
  const std::int64_t size = room_for_heap(run);
  if (size < std::max(2 * live_at_most(run), 16 * mebibyte)) {
    found.remedy = "A heap that fits would be too small for its data. Raise the limit to {wanted_memory_bytes}.";
    return found;
  }
  // A log does not show whether an option fixed the young generation, which would outlive the new size.
  const bool may_have_young = !run.subject.options && model::traits_of(run.subject.collector).has_fixed_generations;
  found.options =
      hotspot::fixed_heap(run, size, may_have_young ? std::optional{hotspot::rounded_down(size / 3)} : std::nullopt);
  found.facts.emplace_back("new_heap_bytes", size);
  found.remedy =
      "Lower the heap to {new_heap_bytes}, which makes collections more frequent, or raise the limit to "
      "{wanted_memory_bytes}.";
  return found;
}

}  // namespace

constinit const FindingKind container_limit{
    .code = "container_limit",
    .title = "The JVM can outgrow its memory limit",
    .found_when =
        "The largest heap and the memory beside it add up to more than the cgroup's limit. From a log, the heap alone "
        "is 95% of the memory that the JVM saw.",
    .order = 5,
    .find = find_container_limit,
    .weight = [](const model::Run&) { return FindingKind::Weight::explains_the_others; },
};

}  // namespace gcmeter::analysis::findings
