#include "analysis/moment/answer.hpp"

#include <algorithm>
#include <array>
#include <span>

namespace gcmeter::analysis {
namespace {

/// How far a stop lies outside the focus. Nothing if it lacks that clock.
std::optional<WallTime> distance_of(const model::Stop& stop, const std::optional<model::Focus>& focus) {
  if (!focus) return WallTime{};
  const auto epoch = stop.time ? std::optional{stop.time->time_since_epoch().count()} : std::nullopt;
  return distance(*focus, {stop.at, epoch}, stop.stopped);
}

/// The stops of all runs that are nearest to the focus, and of those that are equally near, the longest.
std::vector<model::Stop> nearest_stops(const model::Profile& profile, const std::optional<model::Focus>& focus) {
  const auto rank = [&focus](const model::Stop& stop) {
    return std::pair{distance_of(stop, focus), -stop.stopped.ns()};
  };
  const auto runs = profile.runs.size() < 2 ? std::span{&profile.total, 1} : profile.runs;
  std::vector<model::Stop> stops;
  for (const model::Run& run : runs) {
    for (model::Stop stop : run.worst_stops) {
      place(stop, run);
      if (runs.size() > 1) stop.run = &run - runs.data();
      if (distance_of(stop, focus)) stops.push_back(std::move(stop));
    }
    std::ranges::stable_sort(stops, {}, rank);
    stops.resize(std::min(stops.size(), model::worst_stops_kept));
  }
  return stops;
}

/// A single moment is given some slack: clocks differ, and an application logs a slow request after the stop that made
/// it slow.
bool may_be_meant(const model::Stop& stop, const model::Focus& focus) {
  constexpr WallTime least_slack{std::chrono::milliseconds{2}};
  constexpr WallTime far{std::chrono::seconds{2}};
  const WallTime slack = std::clamp(stop.stopped, least_slack, far) + stop.leeway.value_or(WallTime{});
  return distance_of(stop, focus) <= (focus.takes_the_nearest ? slack : WallTime{});
}

bool may_hide_a_stop(const model::Warning& note) {
  constexpr auto codes =
      std::to_array<std::string_view>({"partly_recorded", "stops_unrecorded", "file_damaged", "stalls_unseen"});
  return std::ranges::count(codes, note.code) > 0;
}

}  // namespace

model::Answer answer_for(const model::Profile& profile, const std::optional<model::Focus>& focus) {
  using State = model::Answer::State;
  const auto& recorded = profile.recorded_focus;
  const auto& asked = recorded ? recorded : focus;
  model::Answer answer{.stops = nearest_stops(profile, asked)};
  if (recorded) {
    std::ranges::copy_if(profile.total.warnings, std::back_inserter(answer.lacking), may_hide_a_stop);
    const auto is_far = [&recorded](const model::Stop& stop) { return !may_be_meant(stop, *recorded); };
    if (std::ranges::all_of(answer.stops, is_far)) {
      answer.state = answer.lacking.empty() ? State::not_gc : State::unknown;
    } else {
      std::erase_if(answer.stops, is_far);
    }
  }
  if (answer.stops.empty()) return answer;
  answer.distance = distance_of(answer.stops.front(), asked).value_or(WallTime{});
  if (answer.distance <= WallTime{}) {
    std::erase_if(answer.stops, [&asked](const model::Stop& stop) { return distance_of(stop, asked) > WallTime{}; });
    return answer;
  }
  answer.stops.resize(1);
  if (answer.state == State::stops) answer.state = State::nearest_only;
  return answer;
}

}  // namespace gcmeter::analysis
