#pragma once

#include <map>
#include <optional>
#include <span>

#include "model/resident.hpp"
#include "sources/memory/jvm_memory.hpp"
#include "sources/proc/records.hpp"
#include "sources/resident/pages.hpp"

namespace gcmeter::sources::resident {

/// All that a split may look at.
struct Target {
  std::span<const proc::Mapping> mappings;
  const Pages& pages;
  const memory::Memory* memory = nullptr;  ///< Null without the permission to read it.
  bool is_jvm = false;
  const memory::JvmMemory* jvm = nullptr;
  std::optional<std::int64_t> max_heap{};  ///< By it, the heap is found where the JVM cannot be asked.
  bool heap_is_a_file = false;
  /// Freed memory is looked for only in arenas that hold this much together, since that takes the longest.
  std::int64_t least_to_search = 0;
};

/// The anonymous memory of a process by part. One that could not be told apart is missing, and lies within `other`.
struct Split {
  struct Part {
    Pages::Count resident{};
    std::int64_t mapped = 0;
  };
  std::map<model::Use, Part> parts{};
  std::optional<std::int64_t> malloc_free{};
};

Split split(const Target& target);

}  // namespace gcmeter::sources::resident
