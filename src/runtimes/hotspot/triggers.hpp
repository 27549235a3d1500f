#pragma once

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "model/trends.hpp"

/// What HotSpot's names for triggers and VM operations mean.
namespace gcmeter::runtimes::hotspot {

constexpr model::Motive motive_of(std::string_view trigger) {
  using enum model::Motive;
  // Shenandoah has them inside words of its own.
  constexpr auto marks = std::to_array<std::pair<std::string_view, model::Motive>>({
      {"Clear Soft References", metaspace_last_resort},
      {"Last ditch", metaspace_last_resort},
      {"Metadata", metaspace},
      {"Permanent Generation", metaspace},
      {"CodeCache", code_cache},
      {"Humongous", humongous},
      {"GCLocker", gc_locker},
      {"Heap Inspection", tool},
      {"Heap Dump", tool},
      {"Diagnostic", tool},
      {"JvmtiEnv", tool},
      {"WhiteBox", tool},
      {"System", program},
      {"Explicit GC", program},
      {"GC Request", program},
      {"GC request", program},
      {"Periodic", timer},
      {"Timer", timer},
      {"Proactive", timer},
      {"Time since last GC", timer},
  });
  for (const auto& [mark, motive] : marks) {
    if (trigger.find(mark) != std::string_view::npos) return motive;
  }
  return heap;
}

/// Whether the application asked for the collection.
constexpr bool is_explicit(std::string_view trigger) {
  return motive_of(trigger) == model::Motive::program;
}

/// The failure of a pause in which G1 could not move what native code held.
inline constexpr std::string_view pinned_failure = "pinned objects";

/// Whether the collection was for want of room in the heap.
constexpr bool is_for_the_heap(std::string_view trigger) {
  return trigger.starts_with("Allocation Failure") || trigger == "Ergonomics" || trigger == "G1 Evacuation Pause" ||
         trigger == "G1 Compaction Pause" || trigger == "G1 Humongous Allocation" ||
         trigger == "G1 Preventive Collection";
}

/// Whether it is the last pause of G1's marking. The remark is not: many young collections may follow it.
constexpr bool ends_a_marking(std::string_view pause) {
  return pause == "Pause Cleanup" || pause == "GC cleanup";
}

constexpr bool is_gc_operation(std::string_view operation) {
  constexpr auto prefixes = std::to_array<std::string_view>(
      {"G1", "CGC_", "CMS_", "GenCollect", "ParallelGC", "ParallelCollect", "Serial", "Shenandoah", "CollectFor",
       "ZMark", "ZRelocate", "ZOperation", "ZVerify", "XMark", "XRelocate", "XVerify", "Epsilon"});
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return operation.starts_with(prefix); });
}

}  // namespace gcmeter::runtimes::hotspot
