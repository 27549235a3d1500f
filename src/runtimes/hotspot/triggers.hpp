#pragma once

#include <array>
#include <string_view>
#include <utility>

#include "model/stop.hpp"

/// What HotSpot's names for triggers mean.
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

}  // namespace gcmeter::runtimes::hotspot
