#pragma once

#include <cstdint>
#include <optional>

#include "core/time.hpp"
#include "model/window.hpp"

namespace gcmeter::model {

/// The time that `explain` is asked about.
struct Focus {
  Window span{};
  bool takes_the_nearest = false;  ///< If no stop is in the span.
  /// A stop that covers this very moment comes before the others in the span.
  std::optional<std::int64_t> moment_ns{};
  bool is_daily = false;                        ///< The edges count from any midnight.
  std::optional<std::int64_t> utc_offset_ns{};  ///< Of that midnight, if it is not the local one.
  bool zone_is_assumed = false;
};

/// How far the local zone is ahead of UTC at that moment.
std::int64_t local_offset_ns(std::int64_t epoch);
/// The moment at which a local clock shows this date and time.
std::int64_t from_local(std::int64_t shown);
/// Moves a daily focus to the last day on which it began by `epoch`.
Focus on_latest_day(Focus focus, std::int64_t epoch);

/// The start of a stop, on both clocks.
struct Moment {
  std::optional<core::WallTime> in_run{};
  std::optional<std::int64_t> epoch{};
};

/// How far a stop lies outside the focus: zero if they overlap, and less if it covers the very moment. Nothing if the
/// focus is on a clock that the stop lacks.
std::optional<core::WallTime> distance(const Focus& focus, Moment start, core::WallTime length);

}  // namespace gcmeter::model
