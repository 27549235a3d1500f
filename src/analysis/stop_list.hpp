#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "core/utilisation.hpp"
#include "model/events.hpp"

namespace gcmeter::analysis {

/// Puts pauses into the safepoints that they were in. A pause in none is a stop of its own.
class StopList {
 public:
  /// `end` is the position in the run, if the input has times.
  void add_pause(const model::PauseEvent& pause, std::optional<WallTime> end);
  void add_safepoint(const model::StopEvent& stop, std::optional<WallTime> end);

  /// Sets the safepoints, utilisation and worst stops, with positions moved by `shift`, and the gross time of pauses
  /// among the run's phases. False if safepoints were seen but left out, because many pauses were in none.
  bool finish(model::Run& run, WallTime shift);

 private:
  struct Waiting {
    model::PauseEvent pause;
    std::optional<WallTime> end;
  };
  struct Around {
    std::int64_t pauses = 0;
    WallTime extra;  ///< Stopped time outside them.
  };

  void settle_oldest();
  void record(const model::StopEvent& stop, std::optional<WallTime> end, std::size_t pauses);
  void add_gross_times(std::vector<model::Phase>& phases) const;

  std::deque<Waiting> waiting_;
  std::optional<model::Safepoints> safepoints_;
  std::int64_t pauses_inside_ = 0;
  std::int64_t pauses_outside_ = 0;
  std::map<std::pair<model::Name, model::Name>, Around> around_;
  core::MinimumUtilisation utilisation_;
  bool all_have_times_ = true;
  std::vector<model::Stop> worst_;
};

}  // namespace gcmeter::analysis
