#include "analysis/merge/landmarks.hpp"

#include <cstdlib>

namespace gcmeter::analysis {
namespace {

/// Logs stamp their lines in milliseconds, and a little late.
constexpr std::int64_t stamp_error_ns = 3'000'000;
/// A counter's timer also covers the logging of a collection.
constexpr WallTime timer_difference{std::chrono::milliseconds{3}};

}  // namespace

void Landmarks::add(std::size_t number, const model::Run& summary) {
  for (const model::Stop& stop : summary.worst_stops) {
    for (const model::Stop::Pause& pause : stop.pauses) {
      if (pause.gc_id) {
        by_id_.emplace(*pause.gc_id, Worst{number, &pause});
      } else {
        by_duration_.emplace(pause.duration, Worst{number, &pause});
      }
    }
  }
  const model::Fingerprint& print = summary.fingerprint;
  if (!print.last_pause) return;
  const Last last{number, print.last_pause->duration};
  by_uptime_.emplace(print.last_pause->uptime.ns(), last);
  if (print.jvm_start)
    by_date_.emplace((WallTime{print.jvm_start->time_since_epoch()} + print.last_pause->uptime).ns(), last);
}

void Landmarks::look_at(const model::PauseEvent& pause, LandmarkMatches& landmark_matches) const {
  for (auto [each, end] = by_id_.equal_range(pause.gc_id.value_or(-1)); each != end; ++each) {
    const auto [summary, sought] = each->second;
    landmark_matches[summary].passed.insert(sought);
    if (sought->duration == pause.duration) landmark_matches[summary].found.insert(sought);
  }
  for (auto [each, end] = by_duration_.equal_range(pause.duration); each != end; ++each)
    landmark_matches[each->second.summary].found.insert(each->second.pause);
}

void Landmarks::look_at(model::Stamp end, WallTime duration, std::int64_t pauses_so_far,
                        LandmarkMatches& landmark_matches) const {
  const auto& lasts = end.epoch ? by_date_ : by_uptime_;
  if (!end || lasts.empty()) return;
  const std::int64_t start = end.epoch.value_or(end.uptime.value_or(0)) - duration.ns();
  for (auto each = lasts.lower_bound(start - stamp_error_ns);
       each != lasts.end() && each->first <= start + stamp_error_ns; ++each) {
    const auto [summary, counted] = each->second;
    if (std::abs((counted - duration).ns()) <= timer_difference.ns() + (duration.ns() / 10))
      landmark_matches[summary].last_pause_at.insert(pauses_so_far);
  }
}

}  // namespace gcmeter::analysis
