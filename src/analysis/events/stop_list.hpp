#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "analysis/events/timeline.hpp"
#include "analysis/events/worst_stops.hpp"
#include "core/utilisation.hpp"
#include "model/evidence.hpp"

namespace gcmeter::analysis {

/// Puts pauses into the safepoints that they were in. A pause in none is a stop of its own. Each stop is
/// then kept among the worst, or charged to the account.
class StopList {
 public:
  /// The collection with this id is kept whole. Stops over `long_stop` are counted apart.
  StopList(std::optional<std::int64_t> gc_id, WallTime long_stop) : kept_{gc_id}, long_stop_{long_stop} {}

  Meanings meanings;

  /// They take those outside the window too, since an edge may lie between a safepoint's start and its pause.
  void add_pause(const model::PauseEvent& pause, const Placing& place);
  void add_safepoint(const model::StopEvent& stop, const Placing& place);
  void add_phases(const model::PhasesEvent& tree, std::optional<WallTime> end);
  /// Whether a pause of this collection has just ended, and is likely to be kept in detail.
  bool may_keep(std::int64_t gc_id) const;

  /// Sets the safepoints, utilisation, account and worst stops, with positions moved by `shift`, and the gross time of
  /// pauses among the run's phases. False if safepoints were seen but left out, because many pauses were in none.
  bool finish(model::MeasuredRun& run, WallTime shift);

 private:
  struct Around {
    std::int64_t pauses = 0;
    WallTime extra;  ///< Stopped time outside them.
  };

  void settle_oldest();
  void count(const model::StopEvent& stop, WallTime in_window, WallTime paused_in_window);
  void record(const model::StopEvent& stop, const Placing& place, std::size_t pauses);
  void charge(const RawStop& stop);
  void add_gross_times(std::vector<model::Phase>& phases) const;

  std::vector<RawPause> waiting_;
  std::optional<model::Safepoints> safepoints_;
  std::int64_t pauses_inside_ = 0;
  std::int64_t pauses_outside_ = 0;
  std::map<std::pair<model::Name, model::Name>, Around> around_;
  core::MinimumUtilisation utilisation_;
  bool shows_safepoints_ = false;
  bool all_have_times_ = true;
  LongUtilisation long_utilisation_;
  WorstStops kept_;
  WallTime long_stop_;
  RawStop newest_;  ///< Its room is used again for each stop.
  /// Some runtimes report the phases of a cycle at its end, so the last few stops wait for theirs.
  std::array<RawStop, 8> uncharged_;
  std::size_t next_uncharged_ = 0;
  model::Account account_;
};

}  // namespace gcmeter::analysis
