#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "model/events.hpp"
#include "model/focus.hpp"

namespace gcmeter::analysis {

/// Where a pause or safepoint lies.
struct Placing {
  std::optional<WallTime> end{};        ///< Its position, if the input has times.
  std::optional<WallTime> in_window{};  ///< How much of it. Nothing if it is outside.
  model::Moment start{};
  WallTime from_focus{};
};

/// A pause with the rows that were logged for it, as they came.
struct RawPause {
  model::PauseEvent event{};
  Placing place{};
  std::vector<model::PhaseRow> rows{};

  /// Keeps the tree if it is this pause's.
  bool take(const model::PhasesEvent& tree);
};

/// The longest stops or those nearest to a focus, and all of one collection if one is asked for.
class WorstStops {
 public:
  explicit WorstStops(std::optional<std::int64_t> gc_id) : gc_id_{gc_id} {}

  void add(const model::StopEvent& stop, const Placing& place, std::span<const RawPause> pauses);
  void add(const model::PhasesEvent& tree, std::optional<WallTime> end);
  bool has(std::int64_t gc_id) const;

  /// Sets the worst stops and the cycle, with positions moved by `shift`. The run has its phases.
  void finish(model::Run& run, WallTime shift) const;

 private:
  struct RawStop {
    model::StopEvent event;
    Placing place;
    std::vector<RawPause> pauses;
  };
  struct RawPhase {
    std::optional<WallTime> end;
    std::vector<model::PhaseRow> rows;
  };

  static model::Stop stop_of(const RawStop& raw, const model::Run& run, WallTime shift);
  void add_concurrent(const model::PhasesEvent& tree, std::optional<WallTime> end);

  std::optional<std::int64_t> gc_id_;
  std::vector<RawStop> worst_;
  std::vector<RawStop> of_cycle_;
  std::vector<RawPhase> concurrent_;
};

}  // namespace gcmeter::analysis
