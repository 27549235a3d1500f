#pragma once

#include <cstdint>
#include <vector>

#include "model/profile.hpp"

namespace gcmeter::model {

/// What an input says of the time that `explain` is asked about.
struct Answer {
  enum class State : std::uint8_t {
    stops,         ///< There were stops then. With no time given, they are the longest of all.
    nearest_only,  ///< No stop covers that time, but the nearest may be the one that is meant.
    not_gc,        ///< The recorder saw all of that time, and there was no stop.
    unknown,       ///< No stop was recorded then, but the record is incomplete.
  };

  State state = State::stops;
  std::vector<Stop> stops{};       ///< Longest first. Unless the state is `stops`, at most the nearest one.
  WallTime distance{};             ///< From that time to the first of them.
  std::vector<Warning> lacking{};  ///< What the recorder cannot have seen.
};

}  // namespace gcmeter::model
