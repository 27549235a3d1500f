#pragma once

#include <deque>
#include <optional>
#include <string_view>
#include <vector>

#include "model/host.hpp"
#include "model/observation.hpp"

namespace gcmeter::analysis {

/// Turns each reading of a process, from its start on, into figures that never fall.
class RunningTotals {
 public:
  /// Nothing for a process that is not, or not yet, a running JVM or library host.
  static std::optional<RunningTotals> begin(const model::Observation& first);

  /// Of the counters, only those that `runtimes::needs_counter` names are looked at.
  void update(const model::Observation& seen);

  model::LiveProcess& figures() { return figures_; }

 private:
  struct Stop {
    WallTime seen_at;
    WallTime at_least;
  };

  void keep_cpu(model::Cpu cpu);
  void keep_stops(const model::Run& run);
  void estimate_longest_stop(const model::Observation& seen);

  model::LiveProcess figures_;
  // The highest values outlast a reading that lacks them.
  std::vector<model::CpuGroup> groups_;
  model::Pauses pauses_;
  model::Safepoints safepoints_;
  model::Stalls stalls_;

  std::optional<model::Safepoints> safepoints_before_;
  std::optional<WallTime> last_pause_end_;
  std::deque<Stop> longest_stops_;  ///< Each is longer than all later ones.
};

/// Text from a process, fit for a label or a table.
std::string label_text(std::string_view text);

}  // namespace gcmeter::analysis
