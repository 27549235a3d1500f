#pragma once

#include "sources/memory/metadata.hpp"

namespace gcmeter::sources::memory {

/// How the collector moves objects while the application runs.
enum class Moving : std::uint8_t { in_pauses, shenandoah, zgc, zgc_with_generations };

/// Reads the JDK's own counts of direct buffers, which are objects in the heap that `java.nio.Bits` points to.
class DirectBuffers {
 public:
  struct Count {
    std::int64_t bytes = 0;
    std::int64_t buffers = 0;
  };
  struct Heap {
    const Memory& memory;
    const VmTables& vm;
    ObjectLayout layout;
    Moving moving;
  };

  /// It throws `Unreadable` if a collection got in the way. Every call is for the same JVM.
  Count read(const Heap& heap);

 private:
  bool find_class(const Heap& heap);
  std::int64_t counter_at(const Heap& heap, Address field);

  Address bits_ = 0;
  Address newest_searched_ = 0;
  std::array<std::uint64_t, 3> fields_{};  ///< Those for the bytes, the sum of capacities, and the count.
  Address atomic_long_ = 0;
  std::uint64_t value_offset_ = 0;
};

}  // namespace gcmeter::sources::memory
