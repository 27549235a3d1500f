#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "sources/file.hpp"
#include "sources/proc/process.hpp"
#include "sources/proc/records.hpp"

namespace gcmeter::sources::proc {

/// What the files that a process maps say about it.
struct MappedFiles {
  bool hotspot = false;
  bool jdk_launcher = false;
  /// The hsperfdata file that it writes. A file that merely bears its pid may be stale or another's.
  std::optional<Mapping> counters{};
  std::size_t mappings = 0;
  std::uint64_t jvm_library = 0;  ///< Its address.
};

/// In order of their addresses. False without the permission to read the process's `maps`.
bool for_each_mapping(const Process& process, const std::function<void(Mapping)>& visit);

/// Nothing without that permission.
std::optional<MappedFiles> read_mapped_files(const Process& process);

/// Tells whether a process still has its address space. The last thread to exit frees it, which can take more CPU
/// than a short run spent on GC, so a reading of thread clocks counts only if the space outlived it.
class AddressSpace {
 public:
  /// Nothing once every thread has let go of it.
  std::optional<MemorySize> size(const Process& process);

 private:
  std::optional<MemorySize> ask_holder() const;

  File holder_;  ///< The `statm` of a thread that had the space when last asked.
};

}  // namespace gcmeter::sources::proc
