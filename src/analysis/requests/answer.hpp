#pragma once

#include <optional>
#include <string>

#include "model/requests.hpp"

namespace gcmeter::analysis::requests {

/// What the join found, beyond the figures that a profile keeps.
struct Grounds {
  /// The p99 if each stall had stopped every request. It is set only if there were stalls.
  std::optional<WallTime> without_stalls{};
  /// What the stops alone hold up 1% of requests for, if those come at their own pace.
  WallTime wait_at_random{};
  WallTime step{};              ///< Of the durations. A smaller difference may be rounding.
  bool stops_are_gc = true;     ///< Most of the stopped time is.
  std::string why_not_clear{};  ///< A sentence on what the files cannot show, if that forbids an all-clear.
};

/// What a time must fall to, or below, for the gain to matter.
WallTime highest_much_lower(WallTime time, WallTime step);

inline bool is_much_lower(WallTime without, WallTime with, WallTime step) {
  return without <= highest_much_lower(with, step);
}

/// Sets the blame and the text, from the figures with and without stops.
void answer(model::Requests& requests, const Grounds& grounds);
/// The same where there can be no estimate.
void refuse(model::Requests& requests, std::string_view reason);

}  // namespace gcmeter::analysis::requests
