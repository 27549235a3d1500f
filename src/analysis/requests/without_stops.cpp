#include "analysis/requests/without_stops.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <map>

#include "analysis/requests/delays.hpp"

namespace gcmeter::analysis::requests {
namespace {

using model::Period;

/// A stall holds one thread, so it is tied to one request: the first to end of those that were open for all of it.
class StallTies {
 public:
  StallTies(std::span<const Period> stalls, std::int64_t early, std::int64_t late) : early_{early}, late_{late} {
    for (const Period& stall : stalls) untied_.emplace_hint(untied_.end(), stall.from, stall.to);
  }

  /// The time of the stalls that it gets.
  std::int64_t tie_to(Period request) {
    // In a storm there may be thousands that do not fit.
    constexpr int most_passed_over = 64;
    std::int64_t stalled = 0;
    auto stall = untied_.lower_bound(request.from - early_);
    for (int passed = 0; stall != untied_.end() && stall->first < request.to + late_ && passed < most_passed_over;) {
      const auto [from, to] = *stall;
      if (to > request.to + late_ || stalled + to - from > request.length()) {
        ++stall;
        ++passed;
        continue;
      }
      stalled += to - from;
      ++count_;
      untied_.erase(stall);
      stall = untied_.lower_bound(to);
    }
    return stalled;
  }

  std::int64_t count() const { return count_; }

 private:
  std::int64_t early_;
  std::int64_t late_;
  std::multimap<std::int64_t, std::int64_t> untied_;
  std::int64_t count_ = 0;
};

/// Of a request that stops may have taken all of, it is only known that it would have been quick. A recent request that
/// nothing delayed, and that was quick enough, stands in for it.
class StandIns {
 public:
  explicit StandIns(std::int64_t quick) : usual_{quick} {}

  void add_undelayed(std::int64_t time) {
    recent_.at(static_cast<std::size_t>(undelayed_.count()) % recent_.size()) = time;
    undelayed_.add(time);
    const auto count = static_cast<std::size_t>(undelayed_.count());
    if (count >= fewest && (std::has_single_bit(count) || count % 4096 == 0)) usual_ = undelayed_.quantile(500);
  }

  std::int64_t without(std::int64_t time, std::int64_t delay) {
    if (time - delay > usual_) return time - delay;
    const std::size_t known = std::min(static_cast<std::size_t>(undelayed_.count()), recent_.size());
    for (std::size_t tries = 0; tries < std::min(known, fewest); ++tries) {
      if (const std::int64_t other = recent_.at(++turn_ % known); other <= delay + usual_) return other;
    }
    return std::min(time, usual_);
  }

 private:
  static constexpr std::size_t fewest = 16;

  std::int64_t usual_;
  core::Distribution undelayed_;
  std::array<std::int64_t, 4096> recent_{};
  std::size_t turn_ = 0;
};

/// Whether the time lies in one of the periods. It drops those that are over, so times must come in order.
bool is_within(std::span<const Period>& periods, std::int64_t time, std::int64_t margin) {
  while (!periods.empty() && periods.front().to - margin < time) periods = periods.subspan(1);
  return !periods.empty() && periods.front().from + margin <= time;
}

}  // namespace

Replayed replay_without_stops(const model::RequestLog& log, const model::StopTrack& track, const Alignment& alignment,
                              std::int64_t quick, const std::function<void(Period)>& on_request) {
  const std::int64_t early = alignment.doubt + 1'000'000;
  const std::int64_t late = early + log.stamp_step + log.duration_step;
  Replayed replayed;
  StallTies stalls{track.stalls, early, late};
  StandIns stand_ins{quick};
  const auto on_delay = [&](Period request, std::int64_t delay) {
    const std::int64_t time = request.length();
    if (!track.stalls.empty()) delay += stalls.tie_to(request);
    replayed.real.add(time);
    replayed.without.add(delay > 0 ? stand_ins.without(time, delay) : time);
    if (delay == 0) stand_ins.add_undelayed(time);
    // A pause of some microseconds is met by every slow request, and explains none.
    if (delay <= time / 100) return;
    replayed.delayed.add(time);
    replayed.delays.add(delay);
  };
  const auto delays =
      log.is_coarse() ? possible_delays(track.stops, early, late, on_delay) : queue_delays(track.stops, on_delay);
  std::span<const Period> covered = track.covered;
  std::span<const Period> stops = track.stops;
  log.read([&](std::span<const Period> requests) {
    for (const Period& logged : requests) {
      const Period request{logged.from + alignment.offset, logged.to + alignment.offset};
      if (!is_within(covered, request.from, -log.stamp_step)) continue;
      if (is_within(stops, request.from, late)) ++replayed.begun_in_stops;
      on_request(request);
      delays->add(request);
    }
  });
  delays->finish();
  replayed.tied_stalls = stalls.count();
  return replayed;
}

}  // namespace gcmeter::analysis::requests
