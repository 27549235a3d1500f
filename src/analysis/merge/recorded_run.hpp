#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "analysis/merge/landmarks.hpp"
#include "analysis/merge/pause_marks.hpp"
#include "model/evidence.hpp"

namespace gcmeter::analysis {

/// A run as one log, recording or other file shows it.
struct RecordedRun {
  enum class From : std::uint8_t { log, recording, summary };
  /// Events just outside a window, which another clock may have put inside it.
  struct NearEdge {
    std::int64_t pauses = 0;
    std::int64_t safepoints = 0;
  };

  model::MeasuredRun run{};
  From from = From::summary;  ///< Counters and profiles are summaries.
  bool has_its_start = false;
  bool lost_events = false;
  /// Its `jvm_start` may be seconds late: it is where the ticks of a recording began, or the first line of a log.
  bool start_is_rough = false;

  // Of a log or recording.
  PauseMarks marks{};
  PauseMarks collection_marks{};
  LandmarkMatches landmark_matches{};
  NearEdge near_edge{};
  std::optional<WallTime> last_stamp{};  ///< From the start of its figures.

  // Of a summary.
  std::size_t number = 0;                ///< By which `Landmarks` knows it.
  std::optional<std::size_t> profile{};  ///< Runs of one saved profile share this.
};

inline bool has_source(const model::Run& run, model::SourceKind kind) {
  return std::ranges::count(run.sources, kind, &model::Source::kind) > 0;
}

inline std::optional<std::int64_t> pause_count(const model::Run& run) {
  return run.pauses ? run.pauses->count : std::nullopt;
}

}  // namespace gcmeter::analysis
