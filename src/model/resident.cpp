#include "model/resident.hpp"

#include "model/vocabulary.hpp"

namespace gcmeter::model {

void Memory::note_lumped_parts() {
  // Under another allocator than glibc's, all that is left over is taken for malloc.
  const bool is_in_malloc =
      part(Use::malloc) != nullptr && part(Use::metaspace) != nullptr && part(Use::heap) != nullptr;
  const auto rest = std::ranges::find(parts, is_in_malloc ? Use::malloc : Use::other, &MemoryPart::name);
  if (rest == parts.end()) return;
  rest->includes.clear();
  for (const Use use : {Use::heap, Use::metaspace, Use::code_cache, Use::stacks, Use::gc, Use::malloc}) {
    if (part(use) == nullptr) rest->includes.push_back(use);
  }
}

MemoryPoint MemoryPoint::of(const Memory& memory) {
  MemoryPoint point{memory.at.value_or(WallTime{}), memory.resident, memory.threads};
  point.direct_buffers = memory.direct_bytes;
  point.malloc_free = memory.malloc_free;
  for (const MemoryPart& part : memory.tracked.empty() ? memory.parts : memory.tracked) {
    const auto has = [&part](Use use) { return part.name == use || std::ranges::count(part.includes, use) > 0; };
    const bool is_all_the_rest = part.name == Use::other && memory.tracked.empty() && !memory.is_split();
    if (static_cast<std::size_t>(part.name) >= part_count || is_all_the_rest ||
        (part.name != Use::heap && has(Use::heap)))
      continue;
    point[part.name] = part.bytes;
    if (!has(Use::malloc)) continue;
    // A buffer that is in swap counts with its whole size.
    if (point.direct_buffers > part.bytes) point.direct_buffers = part.bytes;
    point[part.name] =
        std::max<std::int64_t>(part.bytes - point.direct_buffers.value_or(0) - point.malloc_free.value_or(0), 0);
  }
  if (memory.container) {
    point.other_processes = memory.container->other_processes;
    point.tmpfs = memory.container->tmpfs;
  }
  return point;
}

void MemoryPoint::absorb(const MemoryPoint& later) {
  at = later.at;
  if (later.resident) resident = later.resident;
  if (later.threads) threads = later.threads;
  for (const auto member : members) {
    if (later.*member) this->*member = later.*member;
  }
}

std::string_view title_of(Use use) {
  constexpr auto titles = std::to_array<std::string_view>(
      {"the heap", "Metaspace", "the code cache", "thread stacks", "GC tables", "native allocations", "mapped files",
       "other mappings", "direct buffers", "freed memory that malloc keeps", "other processes", "files in tmpfs"});
  const auto index = static_cast<std::size_t>(use);
  return index < titles.size() ? titles.at(index) : word_for(use);
}

}  // namespace gcmeter::model
