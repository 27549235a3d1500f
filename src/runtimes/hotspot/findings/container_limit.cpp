#include "findings/native_memory.hpp"
#include "runtimes/hotspot/native_remedies.hpp"
#include "runtimes/hotspot/sizing.hpp"

namespace gcmeter::runtimes::hotspot {
namespace {

constexpr double near_the_limit = 0.9;

void lower_the_heap(const Case& c, Found& found) {
  const std::int64_t size = room_for_heap(c);
  if (size < std::max(2 * live_at_most(c), 16 * mebibyte) || size >= heap_size(c)) {
    found.remedy = "A heap that fits would be too small for its data. Raise the limit to {wanted_memory_bytes}.";
    return;
  }
  // A log does not show whether an option fixed the young generation, which would outlive the new size.
  const bool may_have_young = !c.run.subject.options && model::traits_of(c.run.subject.collector).has_fixed_generations;
  found.options = fixed_heap(c.run, size, may_have_young ? std::optional{rounded_down(size / 3)} : std::nullopt);
  found.facts.emplace_back("new_heap_bytes", size);
  found.remedy =
      "Lower the heap to {new_heap_bytes}, which makes collections more frequent, or raise the limit to "
      "{wanted_memory_bytes}.";
}

/// The use to cut, unless that is the heap or it is not known.
std::optional<Use> use_to_cut(const Case& c, bool heap_is_modest) {
  if (const auto swollen = swollen_use(c); swollen || !heap_is_modest) return swollen;
  const model::MemoryPoint uses = uses_of(c);
  const Use largest = std::ranges::max(model::all_uses, {}, [&](Use use) { return is_unbounded(use) ? uses[use] : 0; });
  return c.run.memory && c.run.memory->is_split() && is_unbounded(largest) ? std::optional{largest} : std::nullopt;
}

std::optional<Found> find_container_limit(const Case& c) {
  const auto memory = memory_of(c.run);
  const std::int64_t heap = c.run.settings.max_heap ? heap_size(c) : 0;
  if (!memory || heap == 0) return std::nullopt;
  const bool heap_is_modest = 2 * heap < *memory;
  // The findings on the kill say more.
  if (c.run.ending == model::Ending::killed_for_memory && (heap_is_modest || use_that_killed(c))) return std::nullopt;
  const std::int64_t beside = beside_the_heap(c);
  const std::int64_t held = c.run.memory && c.run.memory->container ? c.run.memory->container->held() : 0;
  const bool is_near = static_cast<double>(held) >= near_the_limit * static_cast<double>(*memory);
  const bool fits = c.run.settings.memory_limit ? heap + beside <= *memory : heap < *memory - (*memory / 20);
  if (fits && !is_near) return std::nullopt;

  Found found{.facts = {{"max_heap_bytes", heap},
                        {"beside_bytes", beside},
                        {"memory_bytes", *memory},
                        {"wanted_memory_bytes", rounded_up(heap + std::max(heap / 3, beside + (beside / 2)))}}};
  if (is_near) {
    found.title = "The JVM is near its memory limit";
    found.add("{held_bytes} of its {memory_bytes} are in use, apart from the page cache.", {{"held_bytes", held}});
  }
  found.add(
      "The heap may grow to {max_heap_bytes}, and the JVM needs about {beside_bytes} more. It has {memory_bytes}, "
      "and past that the kernel kills it without an OutOfMemoryError.");
  // Without a split, a JVM that takes this much beside its heap is taken to have something else in it.
  const bool is_unexplained = !held_beside_the_heap(c) && beside > std::max(384 * mebibyte, heap / 2);
  if (const auto use = use_to_cut(c, heap_is_modest)) {
    found.add("{use_bytes} of that are {use_title}.");
    found.title = std::string{is_near ? "The JVM is near" : "The JVM can outgrow"} + " its memory limit, because of " +
                  std::string{model::title_of(*use)};
    blame(c, *use, found);
    found.add("With all of it, the limit would have to be {wanted_memory_bytes}.");
  } else if (heap_is_modest || is_unexplained) {
    found.remedy =
        "The heap is not what fills it. `gcmeter memory PID` shows what does. Or raise the limit to "
        "{wanted_memory_bytes}.";
  } else {
    lower_the_heap(c, found);
  }
  return found;
}

}  // namespace

constinit const FindingKind container_limit{
    .code = "container_limit",
    .title = "The JVM can outgrow its memory limit",
    .found_when =
        "The largest heap and the memory beside it add up to more than the cgroup's limit, or 90% of that is in use "
        "without the page cache. From a log, the heap alone is 95% of the memory that the JVM saw.",
    .cause = "The heap leaves too little of the limit for the rest of the process.",
    .usual_cure = "Raise the limit, or shrink the heap or the part that is named.",
    .find = find_container_limit,
    .role = FindingKind::Role::risk,
};

}  // namespace gcmeter::runtimes::hotspot
