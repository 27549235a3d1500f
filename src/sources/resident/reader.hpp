#pragma once

#include <optional>

#include "model/resident.hpp"
#include "sources/memory/jvm_memory.hpp"
#include "sources/proc/cgroup.hpp"

namespace gcmeter::sources::resident {

/// Takes readings of one process's memory. It never opens `smaps` or `smaps_rollup`, which hold the process up.
class Reader {
 public:
  enum class Depth : std::uint8_t {
    cheap,     ///< What the kernel has counted already, and the direct buffers.
    split,     ///< All the parts. Freed memory is looked for only where there can be much of it.
    thorough,  ///< It is always looked for.
  };
  /// What is known of the process.
  struct Subject {
    bool is_jvm = false;
    bool may_read_memory = false;
    memory::JvmMemory* jvm = nullptr;
    std::optional<std::int64_t> max_heap{};
  };

  /// From the text of /proc/PID/cgroup.
  void find_limit(std::string_view cgroups) { limit_ = proc::MemoryLimit::of(cgroups); }
  std::optional<std::int64_t> limit() const { return limit_ ? std::optional{limit_->bytes()} : std::nullopt; }

  /// Nothing once the process has ended. Without the permission for a split, the reading is a cheap one.
  std::optional<model::Memory> read(const proc::Process& process, const Subject& subject, Depth depth);

 private:
  /// ZGC keeps its heap in a file in memory, which it may map three times. 0 for any other collector, and nothing if
  /// that cannot be told.
  std::optional<std::int64_t> heap_file_size(const proc::Process& process, const proc::Status& status);

  std::optional<proc::MemoryLimit> limit_;
  std::optional<std::string> heap_file_;  ///< Its name in the process's folder, or empty if there is none.
};

}  // namespace gcmeter::sources::resident
