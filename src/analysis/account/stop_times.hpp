#pragma once

#include <optional>
#include <vector>

#include "analysis/account/meanings.hpp"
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

/// A safepoint with its pauses, or a pause that is in none.
struct RawStop {
  model::StopEvent event{};
  Placing place{};
  std::vector<RawPause> pauses{};
  /// Pauses had been seen before it, so that a stop with no pause and no name was not for GC.
  bool follows_a_pause = false;
};

/// Reduces a stop to the times that its split follows from, by what the runtime says its names mean.
model::StopTimes times_of(const RawStop& stop, Meanings& meanings);

}  // namespace gcmeter::analysis
