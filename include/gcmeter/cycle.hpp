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
  std::string_view cause{};  ///< Its first 63 bytes are copied.
};

struct HeapUse {
  std::uint64_t before = 0;  ///< Bytes.
  std::uint64_t after = 0;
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
  WorkerScope worker(PhaseId phase, PartId part, std::uint32_t worker) const noexcept {
    return {open(), phase, part, worker};
  }

  /// One attempt of a worker to find that the phase's work is done.
  WorkerScope termination(PhaseId phase, std::uint32_t worker) const noexcept {
    return {open(), phase, termination_part, worker};
  }

  /// Bytes in use.
  void heap(std::uint64_t before, std::uint64_t after) noexcept;

  /// Its `gcId` in the recording. Empty if it is not measured.
  std::optional<std::uint64_t> id() const noexcept { return *this ? std::optional{open().cycle - 1} : std::nullopt; }

  /// Adds the cycle to the meter's statistics, as `end` and destruction do, but keeps its data for `report`. It counts
  /// against `max_open_cycles` until one of those follows.
  void end_and_keep() noexcept;

  /// Empty except after `end_and_keep`, and if it was not recorded.
  std::optional<CycleReport> report() const;
};

}  // namespace gcmeter
