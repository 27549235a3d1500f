#include "findings/native_memory.hpp"

#include "findings/collections.hpp"
#include "model/vocabulary.hpp"

namespace gcmeter::findings {
namespace {

struct AboutUse {
  Use use;
  /// Tomcat, ZooKeeper, Spark and javac stay below it.
  std::int64_t ordinary_mebibytes;
  std::string_view remedy;
};

constexpr auto unbounded_uses = std::to_array<AboutUse>({
    {Use::metaspace, 160, "Load fewer classes, or let go of the class loaders that are done with."},
    {Use::stacks, 32, "Use fewer threads, as by giving their pools a limit."},
    {Use::malloc, 96, "Native code allocates this. Look for what it is not asked to free."},
    {Use::other, 64, "A native library maps this memory for itself. Look at its own limits."},
    {Use::direct_buffers, 24, "Use fewer or smaller direct buffers."},
    {Use::malloc_free, 32,
     "Have malloc map large blocks singly, so that each goes back when it is freed, and keep fewer arenas. Both cost "
     "some CPU time where native code allocates much."},
    {Use::other_processes, 24,
     "Other processes in the container share its limit. End them, move them out, or raise the limit by what they "
     "need."},
    {Use::tmpfs, 16,
     "Files in tmpfs, such as /dev/shm or an emptyDir in memory, count against the limit until they are removed. "
     "Remove them, or put them on a disk."},
});

const AboutUse* about(Use use) {
  const auto* const row = std::ranges::find(unbounded_uses, use, &AboutUse::use);
  return row == unbounded_uses.end() ? nullptr : row;
}

/// Less than a tenth of the limit is not what fills it.
std::int64_t notable_size(const Case& c) {
  return std::max(16 * mebibyte, bounded(c.run.settings.memory_limit) / 10);
}

}  // namespace

model::MemoryPoint uses_of(const Case& c) {
  return c.run.memory ? model::MemoryPoint::of(*c.run.memory) : model::MemoryPoint{};
}

bool is_unbounded(Use use) {
  return about(use) != nullptr;
}

std::int64_t excess_of(const Case& c, Use use) {
  const AboutUse* row = about(use);
  if (row == nullptr) return 0;
  std::int64_t ordinary = row->ordinary_mebibytes * mebibyte;
  const model::MemoryPart* part = c.run.memory ? c.run.memory->part(use) : nullptr;
  for (const Use lumped : part ? part->includes : std::vector<Use>{})
    ordinary += about(lumped) ? about(lumped)->ordinary_mebibytes * mebibyte : 0;
  // The collector takes much of its own memory from malloc.
  if (use == Use::malloc || use == Use::other) ordinary += bounded(uses_of(c).heap) / 16;
  return std::max<std::int64_t>(bounded(uses_of(c)[use]) - ordinary, 0);
}

std::optional<Use> swollen_use(const Case& c) {
  const Use largest = std::ranges::max(model::all_uses, {}, [&c](Use use) { return excess_of(c, use); });
  return excess_of(c, largest) >= notable_size(c) ? std::optional{largest} : std::nullopt;
}

std::optional<Use> use_that_killed(const Case& c) {
  if (c.run.ending != model::Ending::killed_for_memory || !c.run.memory) return std::nullopt;
  // A heap that nearly fills the limit is to blame, though classes and threads grew as they do in any start.
  const bool heap_fits = 2 * heap_size(c) <= c.run.settings.memory_limit.value_or(INT64_MAX);
  for (const model::UseGrowth& growth : c.run.memory->growth) {
    if (is_unbounded(growth.name) && growth.bytes >= notable_size(c) && (heap_fits || excess_of(c, growth.name) > 0))
      return growth.name;
  }
  return swollen_use(c);
}

void blame(const Case& c, Use use, Found& found) {
  const bool is_in_malloc = use == Use::direct_buffers || use == Use::malloc_free;
  const model::MemoryPoint uses = uses_of(c);
  found.facts.insert(found.facts.end(), {{"part", std::string{model::word_for(is_in_malloc ? Use::malloc : use)}},
                                         {"use", std::string{model::word_for(use)}},
                                         {"use_title", std::string{model::title_of(use)}},
                                         {"use_bytes", uses[use].value_or(0)}});
  if (const AboutUse* row = about(use)) found.remedy = row->remedy;
  if (use == Use::malloc_free) found.environment = {"MALLOC_MMAP_THRESHOLD_=32768", "MALLOC_ARENA_MAX=2"};
  if (use == Use::stacks && uses.threads > 0) {
    found.add(
        "It has {threads} threads, with {each_bytes} each.",
        {{"threads", uses.threads.value_or(0)}, {"each_bytes", uses.stacks.value_or(0) / uses.threads.value_or(1)}});
  }
  const model::MemoryPart* part = c.run.memory ? c.run.memory->part(use) : nullptr;
  if (use == Use::other && part != nullptr && !part->includes.empty()) {
    found.add("That figure includes Metaspace and all that comes from malloc.");
    found.remedy = "Run `gcmeter memory` as root, which can tell those apart.";
  }
}

std::optional<Use> blamed_in(const Found& found) {
  const auto fact = std::ranges::find(found.facts, "use", &model::Facts::value_type::first);
  return fact == found.facts.end() ? std::nullopt
                                   : std::optional{model::value_for<Use>(std::get<std::string>(fact->second))};
}

}  // namespace gcmeter::findings
