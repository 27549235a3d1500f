#pragma once

#include <cstdint>
#include <cstdlib>
#include <optional>

#include "sources/logs/syntax.hpp"

namespace gcmeter::sources::hotspot_log {

/// Holds the two clocks of a log together. Uptime is steady and the date can be set, and `jcmd VM.log` can take either
/// away in mid-run.
class LogClock {
 public:
  /// How far the date has been set since the last stamp. Zero if it has not.
  WallTime step_at(model::Stamp stamp) {
    if (!stamp.epoch) return {};
    const auto last_epoch = std::exchange(last_epoch_, stamp.epoch);
    std::int64_t step = 0;
    if (stamp.uptime) {
      step = *stamp.epoch - *stamp.uptime - start_.value_or(*stamp.epoch - *stamp.uptime);
      if (start_ && std::abs(step) < smallest_step) return {};
      start_ = *stamp.epoch - *stamp.uptime;
    } else if (last_epoch && *last_epoch - *stamp.epoch > logs::longest_delay) {
      // All that is known is that no less than no time has passed.
      step = *stamp.epoch - *last_epoch;
      if (start_) *start_ += step;
      has_lost_time_ = true;
    }
    return WallTime::from_ns(step);
  }

  /// The stamp with the clocks of earlier lines too. `now` is the latest of those.
  model::Stamp completed(model::Stamp stamp, model::Stamp now) {
    if (!stamp || (stamp.uptime && stamp.epoch)) return stamp;
    if (!start_ && (stamp.uptime ? now.epoch : now.uptime)) {
      has_lost_time_ = !stamp.uptime || !announced_at_;
      start_ = stamp.uptime ? announced_at_.value_or(now.epoch.value_or(0) - *stamp.uptime)
                            : stamp.epoch.value_or(0) - now.uptime.value_or(0);
    }
    if (!start_) return stamp;
    if (stamp.uptime) return {stamp.uptime, last_epoch_ = *start_ + *stamp.uptime};
    return {std::max<std::int64_t>(stamp.epoch.value_or(0) - *start_, 0), stamp.epoch};
  }

  void note_announcement(model::Stamp stamp) { announced_at_ = stamp.epoch; }
  /// Whether the time between two lines was unknown, and was taken as none.
  bool has_lost_time() const { return has_lost_time_; }

 private:
  /// NTP slews the clock for less than 128 ms.
  static constexpr std::int64_t smallest_step = 100 * millisecond;

  std::optional<std::int64_t> start_;  ///< The date less the uptime.
  std::optional<std::int64_t> last_epoch_;
  std::optional<std::int64_t> announced_at_;
  bool has_lost_time_ = false;
};

}  // namespace gcmeter::sources::hotspot_log
