#include "sources/polled/resident_event.hpp"

namespace gcmeter::sources::polled {
namespace {

using model::ContainerMemory;
using model::polled::Resident;

/// In the order of `model::Use`.
constexpr std::array stored_parts{&Resident::heap, &Resident::metaspace, &Resident::code_cache, &Resident::stacks,
                                  &Resident::gc,   &Resident::malloc,    &Resident::files,      &Resident::other};
constexpr std::array container_rows{std::pair{&Resident::own, &ContainerMemory::own},
                                    std::pair{&Resident::other_processes, &ContainerMemory::other_processes},
                                    std::pair{&Resident::tmpfs, &ContainerMemory::tmpfs},
                                    std::pair{&Resident::page_cache, &ContainerMemory::page_cache},
                                    std::pair{&Resident::kernel, &ContainerMemory::kernel}};

/// Zero would stand for unknown.
std::int64_t to_known_size(std::int64_t bytes) {
  return std::max<std::int64_t>(bytes / 1024, 1);
}

std::int64_t from_stored_size(std::int64_t kibibytes) {
  return std::min(kibibytes, std::int64_t{1} << 40) * 1024;
}

}  // namespace

Resident event_of(const model::Memory& memory, std::int64_t uptime) {
  Resident event{uptime, memory.threads.value_or(0), memory.direct_bytes.has_value(), memory.direct_bytes.value_or(0),
                 memory.direct_buffers.value_or(0)};
  for (const model::MemoryPart& part : memory.parts)
    event.*stored_parts.at(static_cast<std::size_t>(part.name)) = to_known_size(part.bytes);
  if (memory.malloc_free) event.malloc_free = to_known_size(*memory.malloc_free);
  if (!memory.limit || !memory.container) return event;
  event.limit = to_known_size(*memory.limit);
  for (const auto& [stored, row] : container_rows) event.*stored = *memory.container.*row / 1024;
  return event;
}

model::Memory reading_in(const Resident& event) {
  model::Memory memory;
  if (event.threads > 0) memory.threads = event.threads;
  if (event.has_direct) {
    memory.direct_bytes = event.direct_bytes;
    memory.direct_buffers = event.direct_buffers;
  }
  for (std::size_t i = 0; i < stored_parts.size(); ++i) {
    const std::int64_t bytes = from_stored_size(event.*stored_parts.at(i));
    if (bytes == 0) continue;
    memory.parts.push_back({model::all_uses.at(i), bytes});
    memory.resident = memory.resident.value_or(0) + bytes;
  }
  memory.note_lumped_parts();
  if (event.malloc_free > 0) memory.malloc_free = from_stored_size(event.malloc_free);
  if (event.limit == 0) return memory;
  memory.limit = from_stored_size(event.limit);
  ContainerMemory& container = memory.container.emplace();
  for (const auto& [stored, row] : container_rows) container.*row = from_stored_size(event.*stored);
  return memory;
}

}  // namespace gcmeter::sources::polled
