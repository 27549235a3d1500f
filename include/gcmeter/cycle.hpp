#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gcmeter/figures.hpp"
#include "gcmeter/scopes.hpp"

namespace gcmeter {

struct CycleOptions {
  CollectorId collector{};
  std::string_view cause{};          ///< Its first 63 bytes are copied.
  std::optional<TimePoint> began{};  ///< If that was before now.
};

struct HeapUse {
  std::uint64_t before = 0;  ///< Bytes.
  std::uint64_t after = 0;
};

struct CycleMemory {
  std::optional<std::uint64_t> capacity{};   ///< The bytes that the heap holds after the cycle, used or not.
  std::optional<std::uint64_t> allocated{};  ///< The bytes allocated since the end of the cycle before.
  std::optional<std::uint64_t> objects_collected{};
};

/// `humongous` is for large objects, and `metaspace` for types and code, outside the heap.
enum class Pool : std::uint8_t { eden, survivor, old, humongous, metaspace };

struct PoolUse {
  std::uint64_t before = 0;  ///< Bytes.
  std::uint64_t after = 0;
  std::optional<std::uint64_t> capacity{};
};

/// An entry into a phase that the host timed itself.
struct PhaseTimes {
  Interval whole{};
  std::optional<Interval> world_stopped{};  ///< The net part of a pause, which lies inside the whole.
};

struct CycleReport {
  std::uint64_t id = 0;  ///< Counts from 0, over all collectors.
  std::string collector{};
  std::string cause{};
  WallTime duration{};
  std::optional<HeapUse> heap{};
  std::vector<PhaseFigures> phases{};

  std::string table() const;
};

/// One collection. Any threads may call `phase`, `worker` and `termination` at once, if no two use one worker id in one
/// phase. All their scopes must end before the cycle does. Only `report` allocates, and nothing locks, does I/O or
/// waits.
class [[nodiscard]] Cycle : public detail::Scope<detail::OpenCycle> {
 public:
  using Scope::Scope;

  PhaseScope phase(PhaseId phase) const noexcept;

  /// Touches only this worker's cache lines.
  GCMETER_LOCAL WorkerScope worker(PhaseId phase, PartId part, std::uint32_t worker) const noexcept {
    return {open(), phase, part, worker};
  }

  /// One attempt of a worker to find that the phase's work is done.
  GCMETER_LOCAL WorkerScope termination(PhaseId phase, std::uint32_t worker) const noexcept {
    return {open(), phase, termination_part, worker};
  }

  /// These are like a scope that began and ended at the times given, and are checked as that would be.
  void add_phase(PhaseId phase, const PhaseTimes& times) const noexcept;
  /// It takes nothing from a scope that is open.
  void add_worker(PhaseId phase, PartId part, std::uint32_t worker, Interval time,
                  std::uint64_t items = 0) const noexcept;
  /// Gives the cycle this end, in place of the moment at which it is ended.
  void ended_at(TimePoint end) noexcept;

  /// Bytes in use.
  void heap(std::uint64_t before, std::uint64_t after) noexcept;
  void memory(const CycleMemory& memory) noexcept;
  /// It counts only beside `heap`.
  void pool(Pool pool, const PoolUse& use) noexcept;

  /// Ends a cycle that was aborted, without a sample for it or any of its phases. Its scopes may still be open. A pause
  /// that had ended stays among the host's pauses, since the application did stand still.
  void discard() noexcept;

  /// Its `gcId` in the recording. Empty if it is not measured.
  std::optional<std::uint64_t> id() const noexcept { return *this ? std::optional{open().cycle - 1} : std::nullopt; }

  /// Adds the cycle to the meter's statistics, as `end` and destruction do, but keeps its data for `report`. It counts
  /// against `max_open_cycles` until one of those follows.
  void end_and_keep() noexcept;

  /// Empty except after `end_and_keep`, and if it was not recorded.
  std::optional<CycleReport> report() const;
};

}  // namespace gcmeter
