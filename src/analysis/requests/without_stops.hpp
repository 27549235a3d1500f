#pragma once

#include <functional>

#include "analysis/requests/alignment.hpp"
#include "core/distribution.hpp"

namespace gcmeter::analysis::requests {

/// The requests in the time that a track covers, as they were and as they would have been without its stops.
struct Replayed {
  core::Distribution real;
  core::Distribution without;
  core::Distribution delayed;  ///< The real times of those that met a stop, its queue or a stall.
  core::Distribution delays;   ///< The most that stops can have added to each of those.
  std::int64_t begun_in_stops = 0;
  std::int64_t tied_stalls = 0;
};

/// `quick` is a time that requests have which nothing delays. `on_request` gets each, on the clock of the track.
Replayed replay_without_stops(const model::RequestLog& log, const model::StopTrack& track, const Alignment& alignment,
                              std::int64_t quick, const std::function<void(model::Period)>& on_request);

}  // namespace gcmeter::analysis::requests
