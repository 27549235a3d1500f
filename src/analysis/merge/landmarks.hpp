#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>

#include "model/events.hpp"

namespace gcmeter::analysis {

/// Which landmarks a log or recording has of one summary, which is a saved profile or a file of counters.
struct LandmarkMatch {
  std::set<const model::Stop::Pause*> passed{};  ///< The worst pauses whose GC id it has.
  std::set<const model::Stop::Pause*> found{};   ///< The worst pauses that it has with the very same length.
  std::set<std::int64_t> last_pause_at{};        ///< How many pauses it had at each event that fits the last pause.
};
/// By the number of the summary.
using LandmarkMatches = std::map<std::size_t, LandmarkMatch>;

/// The few single pauses that profiles and counters know, to be looked for as logs and recordings are read.
class Landmarks {
 public:
  /// The run's worst stops must stay in place while this is in use.
  void add(std::size_t number, const model::Run& summary);

  void look_at(const model::PauseEvent& pause, LandmarkMatches& landmark_matches) const;
  /// For a pause or a concurrent phase, which Shenandoah's counters do not tell apart.
  void look_at(model::Stamp end, WallTime duration, std::int64_t pauses_so_far,
               LandmarkMatches& landmark_matches) const;

 private:
  struct Worst {
    std::size_t summary;
    const model::Stop::Pause* pause;
  };
  struct Last {
    std::size_t summary;
    WallTime duration;
  };

  std::multimap<std::int64_t, Worst> by_id_;
  std::multimap<WallTime, Worst> by_duration_;
  std::multimap<std::int64_t, Last> by_uptime_;
  std::multimap<std::int64_t, Last> by_date_;
};

}  // namespace gcmeter::analysis
