#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "analysis/account/stop_times.hpp"

namespace gcmeter::analysis {

/// The longest stops or those nearest to a focus, and all of one collection if one is asked for.
class WorstStops {
 public:
  explicit WorstStops(std::optional<std::int64_t> gc_id) : gc_id_{gc_id} {}

  /// Leaves in `stop` the one that is not among the worst, which may be itself. It returns false if there is none.
  bool swap_in(RawStop& stop);
  void add(const model::PhasesEvent& tree, std::optional<WallTime> end);
  /// Whether a pause that has just ended is likely to be kept. The way to its safepoint is not known yet.
  bool may_keep(const RawPause& pause) const;

  /// Sets the worst stops and the cycle, with positions moved by `shift`. The run has its phases.
  void finish(model::Run& run, WallTime shift, Meanings& meanings) const;

 private:
  struct RawPhase {
    std::optional<WallTime> end;
    std::vector<model::PhaseRow> rows;
  };

  static model::Stop stop_of(const RawStop& raw, const model::Run& run, WallTime shift, Meanings& meanings);
  void add_concurrent(const model::PhasesEvent& tree, std::optional<WallTime> end);

  std::optional<std::int64_t> gc_id_;
  std::vector<RawStop> worst_;
  std::vector<RawStop> of_cycle_;
  std::vector<RawPhase> concurrent_;
};

}  // namespace gcmeter::analysis
