#include "analysis/events/stop_track.hpp"

#include <algorithm>
#include <utility>

namespace gcmeter::analysis {

using model::Period;

std::vector<Period> united(std::vector<Period> periods) {
  std::ranges::sort(periods, {}, &Period::from);
  std::size_t kept = 0;
  for (const Period& each : periods) {
    if (kept > 0 && each.from <= periods[kept - 1].to) {
      periods[kept - 1].to = std::max(periods[kept - 1].to, each.to);
    } else {
      periods[kept++] = each;
    }
  }
  periods.resize(kept);
  return periods;
}

void StopTrackBuilder::add_pause(Period pause) {
  track_.stops.push_back(pause);
  track_.pauses.push_back(pause);
  ++bare_pauses_;
}

void StopTrackBuilder::add_safepoint(Period safepoint) {
  constexpr std::int64_t rounding_of_stamps = 2'000'000;
  for (; bare_pauses_ > 0; --bare_pauses_) {
    const Period pause = track_.stops.back();
    if (pause.to + rounding_of_stamps < safepoint.from || pause.length() > safepoint.length() + rounding_of_stamps)
      break;
    track_.stops.pop_back();
  }
  bare_pauses_ = 0;
  track_.stops.push_back(safepoint);
}

void StopTrackBuilder::on_time(std::int64_t now) {
  if (std::exchange(is_after_gap_, false)) track_.covered.push_back({now, now});
  track_.covered.back().to = std::max(track_.covered.back().to, now);
}

model::StopTrack StopTrackBuilder::finish(std::int64_t shift, bool has_dates, bool may_go_on) {
  model::StopTrack track{has_dates, united(std::move(track_.stops)), united(std::move(track_.pauses)),
                         std::move(track_.stalls), united(std::move(track_.covered))};
  std::ranges::sort(track.stalls, {}, &Period::from);
  if (may_go_on && !track.covered.empty()) {
    const Period last = track.covered.back();
    std::int64_t quiet_since = last.from;
    for (const Period& stop : track.stops) {
      track.covered.back().to = std::max(track.covered.back().to, last.to + stop.from - quiet_since);
      quiet_since = std::max(quiet_since, stop.to);
    }
  }
  for (auto* periods : {&track.stops, &track.pauses, &track.stalls, &track.covered}) {
    for (Period& each : *periods) each = {each.from + shift, each.to + shift};
  }
  return track;
}

}  // namespace gcmeter::analysis
