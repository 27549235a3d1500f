#pragma once

#include <vector>

#include "model/requests.hpp"

namespace gcmeter::analysis {

/// In order of their starts, with those that overlap made one.
std::vector<model::Period> united(std::vector<model::Period> periods);

/// Keeps every stop, pause and stall of a run, in 16 bytes each. All times are on one clock.
class StopTrackBuilder {
 public:
  void add_pause(model::Period pause);
  /// It takes the place of the pauses that it held.
  void add_safepoint(model::Period safepoint);
  void add_stall(model::Period stall) { track_.stalls.push_back(stall); }
  void on_time(std::int64_t now);
  void on_gap() { is_after_gap_ = true; }

  /// `shift` is added to all times. A log that `may_go_on` has no line for the time after its last collection, so that
  /// is taken to be as long as the longest between two stops.
  model::StopTrack finish(std::int64_t shift, bool has_dates, bool may_go_on);

 private:
  model::StopTrack track_;
  std::size_t bare_pauses_ = 0;  ///< So many of the last stops are in no safepoint yet.
  bool is_after_gap_ = true;
};

}  // namespace gcmeter::analysis
