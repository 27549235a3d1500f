#include "runtimes/hotspot/sizing.hpp"

namespace gcmeter::runtimes::hotspot {
namespace {

std::optional<Found> find_container_limit(const Case& c) {
  const auto memory = memory_of(c.run);
  const std::int64_t heap = c.run.settings.max_heap ? heap_size(c) : 0;
  if (!memory || heap == 0) return std::nullopt;
  // Where the kernel has killed it for what lay beside a modest heap, no heap size is the cure.
  if (c.run.ending == model::Ending::killed_for_memory && 2 * heap < *memory) return std::nullopt;
  const std::int64_t beside = beside_the_heap(c);
  if (c.run.settings.memory_limit ? heap + beside <= *memory : heap < *memory - (*memory / 20)) return std::nullopt;
  Found found{
      "The heap may grow to {max_heap_bytes}, and the JVM needs about {beside_bytes} more. It has {memory_bytes}, "
      "and past that the kernel kills it without an OutOfMemoryError.",
      {{"max_heap_bytes", heap},
       {"beside_bytes", beside},
       {"memory_bytes", *memory},
       {"wanted_memory_bytes", rounded_up(heap + std::max(heap / 3, 2 * beside))}}};
  const std::int64_t size = room_for_heap(c);
  if (size < std::max(2 * live_at_most(c), 16 * mebibyte)) {
    found.remedy = "A heap that fits would be too small for its data. Raise the limit to {wanted_memory_bytes}.";
    return found;
  }
  // A log does not show whether an option fixed the young generation, which would outlive the new size.
  const bool may_have_young = !c.run.subject.options && model::traits_of(c.run.subject.collector).has_fixed_generations;
  found.options = fixed_heap(c.run, size, may_have_young ? std::optional{rounded_down(size / 3)} : std::nullopt);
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
    .find = find_container_limit,
    .role = FindingKind::Role::risk,
};

}  // namespace gcmeter::runtimes::hotspot
