#pragma once

#include <cstdint>

#include "analysis/requests/holes.hpp"

namespace gcmeter::analysis::requests {

/// Clocks that both show dates are searched this far apart.
inline constexpr std::int64_t farthest_offset = 60'000'000'000;

struct Alignment {
  /// A later one outweighs an earlier.
  enum class State : std::uint8_t {
    unchecked,     ///< The stops are too short or too few to leave a clear trace.
    contradicted,  ///< They would have left one, and it is not there.
    aligned,
  };
  State state = State::unchecked;
  std::int64_t offset = 0;  ///< To add to the times of the requests.
  std::int64_t doubt = 0;   ///< The true offset may be so much more or less.
};

/// Finds the offset at which the stops lie in the holes among the requests, where chance would not put them.
/// `have_dates` says that both clocks count from 1970, so that no offset is the likeliest.
Alignment align(const Traces& traces, const model::StopTrack& track, bool have_dates);

}  // namespace gcmeter::analysis::requests
