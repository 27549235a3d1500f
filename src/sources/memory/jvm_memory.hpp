#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/observation.hpp"
#include "sources/memory/direct_buffers.hpp"
#include "sources/memory/java_names.hpp"

namespace gcmeter::sources::memory {

/// What gcmeter reads inside a running HotSpot. Whatever cannot be read, or makes no sense, is empty.
class JvmMemory {
 public:
  struct Thread {
    Address address = 0;
    int id = 0;              ///< In the JVM's own pid namespace.
    bool is_in_java = true;  ///< Otherwise it is in the JVM's own code.
  };

  /// Null if its tables cannot be read. `library` is where libjvm is mapped.
  static std::shared_ptr<JvmMemory> open(std::unique_ptr<Memory> memory, Address library);
  JvmMemory(std::unique_ptr<Memory> memory, Address library) : memory_{std::move(memory)}, vm_{*memory_, library} {}

  const Memory& memory() const { return *memory_; }

  /// Where it has the content of an hsperfdata file.
  std::optional<Address> counters() const;

  /// Those that are settings, or were given. The names of threads cannot be read before this has been called.
  std::vector<model::Flag> read_flags();

  /// While a safepoint is awaited: the one thread that has not stopped, if all others have.
  std::optional<Thread> only_running_thread() const;
  /// `short_name` is the kernel's, which stands in where the whole one is in doubt.
  std::string name_of(const Thread& thread, const std::string& short_name) const;
  /// Once it has reached the safepoint.
  std::optional<std::string> where_it_stopped(const Thread& thread) const;

  // These read through `memory`, which may keep them from pages that are not resident.

  /// What it has reserved for the heap. Under ZGC that is not where the heap is.
  std::optional<Range> heap(const Memory& memory) const;
  /// Those of its Java threads.
  std::vector<Range> stacks(const Memory& memory) const;
  /// Addresses all over Metaspace: those of each class and its constants.
  std::vector<Address> places_in_metaspace(const Memory& memory) const;
  /// It needs the flags.
  std::optional<DirectBuffers::Count> direct_buffers(const Memory& memory);

 private:
  std::vector<Address> threads(const Memory& memory) const;

  std::unique_ptr<Memory> memory_;
  VmTables vm_;
  std::optional<ObjectLayout> layout_;
  Moving moving_ = Moving::in_pauses;
  DirectBuffers direct_buffers_;
};

}  // namespace gcmeter::sources::memory
