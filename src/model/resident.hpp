#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/time.hpp"
#include "model/field.hpp"

/// Where the memory of a process is. Sizes are in bytes.
namespace gcmeter::model {

/// What memory is used for. The values up to `other` are the parts of a process. The next two lie within `malloc`, and
/// the last two are outside the process, in its container.
enum class Use : std::uint8_t {
  heap,
  metaspace,
  code_cache,
  stacks,
  gc,
  malloc,
  files,
  other,
  direct_buffers,
  malloc_free,
  other_processes,
  tmpfs,
};
inline constexpr std::size_t part_count = 8;
inline constexpr std::size_t use_count = 12;

struct MemoryPart {
  Use name{};
  std::int64_t bytes = 0;
  std::optional<std::int64_t> committed{};
  std::optional<std::int64_t> limit{};
  std::vector<Use> includes{};

  static void fields(auto& field) {
    field(&MemoryPart::name, {"name"});
    field(&MemoryPart::bytes, {"bytes"});
    field(&MemoryPart::committed, {"committed_bytes", Presence::if_set});
    field(&MemoryPart::limit, {"limit_bytes", Presence::if_set, "Its own limit."});
    field(&MemoryPart::includes, {"includes", Presence::if_set, "The parts that could not be told apart from it."});
  }
};

/// What counts against a cgroup's limit.
struct ContainerMemory {
  std::int64_t own = 0;
  std::int64_t other_processes = 0;
  std::int64_t tmpfs = 0;
  std::int64_t page_cache = 0;
  std::int64_t kernel = 0;

  /// What the kernel cannot take back.
  std::int64_t held() const { return own + other_processes + tmpfs; }

  static void fields(auto& field) {
    field(&ContainerMemory::own, {"process_bytes", "This process, without the files that it maps."});
    field(&ContainerMemory::other_processes, {"other_processes_bytes"});
    field(&ContainerMemory::tmpfs, {"tmpfs_bytes", "Files in tmpfs, and shared memory."});
    field(&ContainerMemory::page_cache, {"page_cache_bytes", "The kernel takes most of it back before it kills."});
    field(&ContainerMemory::kernel, {"kernel_bytes"});
  }
};

/// How one use changed over the time that was measured.
struct UseGrowth {
  Use name{};
  std::int64_t bytes = 0;
  WallTime span{};
  std::int64_t per_hour = 0;
  bool is_steady = false;

  static void fields(auto& field) {
    field(&UseGrowth::name, {"name", "Here malloc is without direct_buffers and malloc_free."});
    field(&UseGrowth::bytes, {"bytes", "From its first reading to its last."});
    field(&UseGrowth::span, {"span_ns"});
    field(&UseGrowth::per_hour, {"bytes_per_hour"});
    field(&UseGrowth::is_steady, {"steady", "Its low points rose all the way through, and did not slow by half."});
  }
};

/// One reading. A cheap one has only the parts that the kernel counts by itself, and a split has them all.
struct Memory {
  std::string text{};
  std::optional<WallTime> at{};
  std::optional<std::int64_t> resident{};
  std::optional<std::int64_t> limit{};
  std::vector<MemoryPart> parts{};
  std::optional<std::int64_t> threads{};
  std::optional<std::int64_t> direct_bytes{};
  std::optional<std::int64_t> direct_buffers{};
  std::optional<std::int64_t> direct_limit{};
  std::optional<std::int64_t> malloc_free{};
  std::optional<ContainerMemory> container{};
  std::optional<std::int64_t> charged{};
  std::vector<MemoryPart> tracked{};
  std::vector<UseGrowth> growth{};

  const MemoryPart* part(Use name) const {
    const auto found = std::ranges::find(parts, name, &MemoryPart::name);
    return found == parts.end() ? nullptr : &*found;
  }
  bool is_split() const { return part(Use::stacks) != nullptr; }
  /// Says in which part each of those lies that a JVM has and that this reading lacks.
  void note_lumped_parts();
  /// Of several runs, that of the largest is kept.
  void add(const Memory& other) {
    if (other.resident > resident) *this = other;
  }

  static void fields(auto& field) {
    field(&Memory::text, {"text", "The answer, in a sentence whose wording may change."});
    field(&Memory::at, {"at_ns", Presence::if_set, "When it was read, from the start of the run's figures."});
    field(&Memory::resident, {"resident_bytes", "ZGC's heap counts once, with the size of its file."});
    field(&Memory::limit, {"limit_bytes", "The tightest limit of its cgroup."});
    field(&Memory::parts, {"parts", "They add up to resident_bytes. One that is unknown is left out."});
    field(&Memory::threads, {"threads", "From a JVM's own recording, only its Java threads."});
    field(&Memory::direct_bytes, {"direct_buffer_bytes", "Within malloc."});
    field(&Memory::direct_buffers, {"direct_buffers", Presence::if_set, "How many there are."});
    field(&Memory::direct_limit, {"direct_buffer_limit_bytes", Presence::if_set});
    field(&Memory::malloc_free, {"malloc_free_bytes", "Within malloc: whole pages that it has freed but keeps."});
    field(&Memory::container, {"container", Presence::if_set, "What counts against the limit."});
    field(&Memory::charged, {"charged_bytes", Presence::if_set,
                             "From a JVM's own recording: all that counts against the limit, page cache included."});
    field(&Memory::tracked, {"tracked", Presence::if_set,
                             "What a recording's native memory tracking counts as committed, which is not resident."});
    field(&Memory::growth, {"growth", Presence::if_set, "The uses that grew by 1 MiB or more, largest first."});
  }
};

/// The uses at one time. None of them is counted in another.
struct MemoryPoint {
  /// What a reading shows. A part that has the heap in it is left out.
  static MemoryPoint of(const Memory& memory);

  WallTime at{};
  std::optional<std::int64_t> resident{};
  std::optional<std::int64_t> threads{};
  std::optional<std::int64_t> heap{}, metaspace{}, code_cache{}, stacks{}, gc{}, malloc{}, files{}, other{};
  std::optional<std::int64_t> direct_buffers{}, malloc_free{}, other_processes{}, tmpfs{};

  static constexpr std::array members{&MemoryPoint::heap,
                                      &MemoryPoint::metaspace,
                                      &MemoryPoint::code_cache,
                                      &MemoryPoint::stacks,
                                      &MemoryPoint::gc,
                                      &MemoryPoint::malloc,
                                      &MemoryPoint::files,
                                      &MemoryPoint::other,
                                      &MemoryPoint::direct_buffers,
                                      &MemoryPoint::malloc_free,
                                      &MemoryPoint::other_processes,
                                      &MemoryPoint::tmpfs};
  std::optional<std::int64_t>& operator[](Use use) { return this->*members.at(static_cast<std::size_t>(use)); }
  std::optional<std::int64_t> operator[](Use use) const { return this->*members.at(static_cast<std::size_t>(use)); }

  /// Takes what the later one knows, and keeps the rest.
  void absorb(const MemoryPoint& later);

  static void fields(auto& field) {
    const auto add = [&field](auto member, std::string_view key) { field(member, {key, Presence::if_set}); };
    field(&MemoryPoint::at, {"at_ns"});
    add(&MemoryPoint::resident, "resident_bytes");
    add(&MemoryPoint::threads, "threads");
    add(&MemoryPoint::heap, "heap_bytes");
    add(&MemoryPoint::metaspace, "metaspace_bytes");
    add(&MemoryPoint::code_cache, "code_cache_bytes");
    add(&MemoryPoint::stacks, "stacks_bytes");
    add(&MemoryPoint::gc, "gc_bytes");
    add(&MemoryPoint::malloc, "malloc_bytes");
    add(&MemoryPoint::files, "files_bytes");
    add(&MemoryPoint::other, "other_bytes");
    add(&MemoryPoint::direct_buffers, "direct_buffers_bytes");
    add(&MemoryPoint::malloc_free, "malloc_free_bytes");
    add(&MemoryPoint::other_processes, "other_processes_bytes");
    add(&MemoryPoint::tmpfs, "tmpfs_bytes");
  }
};

inline constexpr std::array<Use, use_count> all_uses = [] {
  std::array<Use, use_count> all{};
  for (std::size_t i = 0; i < use_count; ++i) all.at(i) = static_cast<Use>(i);
  return all;
}();

/// For people, in the middle of a sentence. "malloc" is called by what is left of it without its two inner uses.
std::string_view title_of(Use use);

}  // namespace gcmeter::model
