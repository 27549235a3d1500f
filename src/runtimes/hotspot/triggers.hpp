#pragma once

#include <algorithm>
#include <array>
#include <string_view>

/// What HotSpot's names for triggers and VM operations mean.
namespace gcmeter::runtimes::hotspot {

/// Whether the application asked for the collection.
constexpr bool is_explicit(std::string_view trigger) {
  return trigger.starts_with("System") || trigger.starts_with("Explicit GC") || trigger.starts_with("GC Request");
}

/// Whether the application or a tool did, and the heap did not need it.
constexpr bool is_requested(std::string_view trigger) {
  return is_explicit(trigger) || trigger.starts_with("Heap ") || trigger.starts_with("Diagnostic") ||
         trigger.starts_with("JvmtiEnv") || trigger.starts_with("WhiteBox");
}

/// Whether the collection was for want of room in the heap.
constexpr bool is_for_the_heap(std::string_view trigger) {
  return trigger.starts_with("Allocation Failure") || trigger == "Ergonomics" || trigger == "G1 Evacuation Pause" ||
         trigger == "G1 Compaction Pause" || trigger == "G1 Humongous Allocation" ||
         trigger == "G1 Preventive Collection";
}

constexpr bool is_gc_operation(std::string_view operation) {
  constexpr auto prefixes = std::to_array<std::string_view>(
      {"G1", "CGC_", "CMS_", "GenCollect", "ParallelGC", "ParallelCollect", "Serial", "Shenandoah", "CollectFor",
       "ZMark", "ZRelocate", "ZOperation", "ZVerify", "XMark", "XRelocate", "XVerify", "Epsilon"});
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return operation.starts_with(prefix); });
}

}  // namespace gcmeter::runtimes::hotspot
