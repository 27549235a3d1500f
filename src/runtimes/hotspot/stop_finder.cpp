#include "runtimes/hotspot/stop_finder.hpp"

#include <numeric>
#include <span>

#include "runtimes/hotspot/counters.hpp"

namespace gcmeter::runtimes::hotspot {
namespace {

namespace polled = model::polled;

/// The pauses of each stop. Where there are more pauses than stops, those that lie closest together share a stop.
std::vector<std::span<polled::Pause>> pauses_by_stop(std::span<polled::Pause> pauses, std::size_t stops) {
  std::vector<std::size_t> cuts(std::max<std::size_t>(pauses.size(), 1) - 1);
  std::iota(cuts.begin(), cuts.end(), 1);
  std::ranges::stable_sort(cuts, std::greater{}, [pauses](std::size_t i) {
    return pauses[i].start - pauses[i - 1].start - pauses[i - 1].duration;
  });
  cuts.resize(std::min(cuts.size(), stops - 1));
  std::ranges::sort(cuts);
  cuts.resize(stops, pauses.size());
  std::vector<std::span<polled::Pause>> groups;
  groups.reserve(stops);
  for (std::size_t from = 0; const std::size_t cut : cuts) {
    groups.push_back(pauses.subspan(from, cut - from));
    from = cut;
  }
  return groups;
}

std::int64_t time_in(std::span<const polled::Pause> pauses) {
  std::int64_t sum = 0;
  for (const polled::Pause& pause : pauses) sum += pause.duration;
  return sum;
}

}  // namespace

std::optional<StopFinder::Rules> StopFinder::rules_for(const model::Counters& counters) {
  const auto safepoints = safepoints_of(counters);
  if (!initialised_at(counters) || !safepoints || !safepoints->stopped ||
      counters.number("sun.os.hrt.frequency") != 1'000'000'000)
    return std::nullopt;
  return Rules{collector_of(counters), pauses_of(counters).has_value(), feature_release(counters) <= 11};
}

StopFinder::StopFinder(Rules rules, const CounterReading& first, std::int64_t at)
    : rules_{rules},
      pauses_{rules.collector, first},
      last_{first.safepoints},
      closed_{first.safepoints},
      open_since_{at} {
  if (rules.counts_pauses && first.has_pause_under_way()) --closed_.begun;
}

std::int64_t StopFinder::count_stops(const CounterReading& now, std::int64_t pauses, Gap gap) {
  const bool is_in_another = rules_.counts_pauses && now.has_pause_under_way();
  const std::int64_t closed = now.safepoints.begun - (is_in_another ? 1 : 0);
  std::int64_t count = closed - closed_.begun;
  // A wait that took longer than the gap is that of the last safepoint before it, which was counted too early.
  const bool one_was_open = !is_in_a_stop() && now.safepoints.reach - closed_.reach > gap.to - gap.from;
  closed_ = {closed, now.safepoints.reach, now.safepoints.time};
  wait_ = count + (one_was_open ? 1 : 0) > 1 && !is_in_another ? Wait::possible : Wait::none;
  // If the last of these was still open, the next reading may take its end for that of one more.
  readings_in_doubt_ = wait_ == Wait::possible ? 2 : std::max(readings_in_doubt_ - 1, 0);
  if (count < 1) ++surplus_;
  for (; surplus_ > 0 && count > std::max<std::int64_t>(pauses, 1); --count) --surplus_;
  return std::clamp<std::int64_t>(count, 1, most_between_readings);
}

void StopFinder::close_stops(const CounterReading& now, Gap gap, std::vector<polled::Event>& events) {
  std::int64_t reach = now.safepoints.reach - closed_.reach;
  const std::int64_t stopped = now.safepoints.time - closed_.time + (rules_.time_includes_reach ? 0 : reach);
  // The last pauses may be those of a safepoint that is still open.
  std::span pauses{open_pauses_};
  std::int64_t rest = stopped - time_in(pauses);
  for (; rest < 0 && pauses.size() > 1; pauses = pauses.first(pauses.size() - 1)) rest += pauses.back().duration;
  rest = std::max<std::int64_t>(rest, 0);
  reach = std::min(reach, rest);
  const bool has_stop_without_pause = rules_.counts_pauses && now.safepoints.begun - closed_.begun >
                                                                  std::max<std::int64_t>(std::ssize(open_pauses_), 1);
  stop_without_pause_after_ = has_stop_without_pause ? std::optional{gap.from} : std::nullopt;
  const std::int64_t width = gap.to - gap.from;
  // All safepoints but the first lie within the gap.
  const bool is_alone = now.safepoints.begun - closed_.begun == 1 && readings_in_doubt_ == 0;
  std::int64_t at_least = is_alone ? stopped : stopped - width;
  std::int64_t left = count_stops(now, std::ssize(pauses), gap);

  // More time than has passed can only be that of the stop which was under way at the last reading.
  const bool is_mean = left > 1 && rest <= gap.to - gap.from;
  constexpr std::int64_t wide_gap_ns = 100'000'000;
  std::int64_t end = 0;
  for (const std::span<polled::Pause> own : pauses_by_stop(pauses, static_cast<std::size_t>(left))) {
    const std::int64_t shares = is_mean ? left : 1;
    const std::int64_t own_rest = rest / shares;
    polled::Stop stop{
        .duration = time_in(own) + own_rest, .reach = std::min(reach / shares, own_rest), .is_mean = is_mean};
    end = own.empty() ? std::max(end + stop.duration, gap.to - ((gap.to - gap.from) * left / (left + 1)))
                      : own.back().start + own.back().duration + own_rest - stop.reach;
    stop.start = std::max<std::int64_t>(std::min(end, gap.to) - stop.duration, 0);
    stop.at_least = std::max<std::int64_t>(std::exchange(at_least, 0), 0);
    for (const polled::Pause& pause : own) stop.at_least = std::max(stop.at_least, pause.duration);
    if (width >= wide_gap_ns && (left > 1 || own.empty())) stop.leeway = width;
    if (const auto late = std::exchange(late_, std::nullopt)) {
      stop.late_thread = late->name;
      stop.late_method = late->method.value_or("");
    }
    rest -= own_rest;
    reach -= stop.reach;
    --left;
    std::ranges::move(own, std::back_inserter(events));
    events.emplace_back(std::move(stop));
  }
  open_pauses_.erase(open_pauses_.begin(), open_pauses_.begin() + std::ssize(pauses));
}

StopFinder::LastSafepoint StopFinder::last_safepoint(std::int64_t alive_at) const {
  using enum LastSafepoint;
  if (is_in_a_stop())
    return wait_ == Wait::certain || is_in_a_pause_ || !open_pauses_.empty() ? of_no_exit : of_an_exit;
  if (readings_in_doubt_ == 0 || open_since_ < alive_at) return of_no_exit;
  return stop_without_pause_after_ >= alive_at ? likely_of_an_exit : unclear;
}

polled::OpenStop StopFinder::open_stop(const CounterReading& now, std::int64_t at) const {
  polled::OpenStop open{open_since_, at - open_since_};
  open.reach = wait_ == Wait::certain ? open.duration : std::min(last_.reach - closed_.reach, open.duration);
  if (const auto pause = rules_.counts_pauses ? pauses_.under_way(now) : std::nullopt) {
    open.pause = pause->name;
    open.trigger = pause->trigger;
  }
  return open;
}

void StopFinder::add(const CounterReading& now, Gap gap, std::vector<polled::Event>& events) {
  const CounterReading::Safepoints& is = now.safepoints;
  if (is.begun < last_.begun || is.reach < last_.reach || is.time < last_.time ||
      std::ssize(open_pauses_) > most_between_readings) {
    // No JVM does that, so someone else wrote to the file.
    *this = StopFinder{rules_, now, gap.to};
    return;
  }
  if (rules_.counts_pauses) std::ranges::move(pauses_.add(now, gap), std::back_inserter(open_pauses_));
  if (is.time != closed_.time) {
    close_stops(now, gap, events);
  } else if (is != last_) {
    wait_ = is.begun > last_.begun && is.reach == closed_.reach ? Wait::certain : Wait::none;
  }
  if (is.begun != last_.begun) open_since_ = gap.to;
  is_in_a_pause_ = rules_.counts_pauses && now.has_pause_under_way();
  last_ = is;
}

}  // namespace gcmeter::runtimes::hotspot
