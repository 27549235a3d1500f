#include "analysis/requests/join.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/events/stop_track.hpp"
#include "analysis/events/timeline.hpp"
#include "analysis/requests/answer.hpp"
#include "analysis/requests/obstacles.hpp"
#include "analysis/requests/without_stops.hpp"
#include "core/text.hpp"
#include "model/result.hpp"
#include "model/vocabulary.hpp"

namespace gcmeter::analysis {
namespace requests {
namespace {

using model::Period;

model::Latency latency_of(const core::Distribution& times) {
  const auto at = [&times](std::int64_t per_mille) { return WallTime::from_ns(times.quantile(per_mille)); };
  model::Latency latency{at(500), at(990), at(999), at(1000)};
  for (model::PauseBin bin = bin_of(at(0)); bin.from <= latency.max; bin = bin_of(bin.to)) {
    bin.count = times.count_from(bin.from.ns()) - (bin.to > latency.max ? 0 : times.count_from(bin.to.ns()));
    if (bin.count > 0) latency.histogram.push_back(bin);
  }
  return latency;
}

/// The runs that may have served requests of that span, in order.
std::vector<model::Run*> runs_around(model::Profile& profile, const model::RequestLog& log, Period span) {
  std::vector<model::Run*> runs;
  for (model::Run& run : profile.runs) {
    if (run.track && !run.may_repeat && !run.track->covered.empty()) runs.push_back(&run);
  }
  const auto is_elsewhere = [&](const model::Run* run) {
    const model::StopTrack& track = *run->track;
    return log.has_dates && track.has_dates &&
           (track.covered.front().from > span.to + farthest_offset ||
            track.covered.back().to < span.from - farthest_offset);
  };
  // If all are, one stays, to say when it was.
  if (std::ranges::all_of(runs, is_elsewhere)) return {runs.end() - (runs.empty() ? 0 : 1), runs.end()};
  std::erase_if(runs, is_elsewhere);
  return runs;
}

model::StopTrack track_of(std::span<model::Run* const> runs) {
  model::StopTrack all{runs.front()->track->has_dates};
  for (const auto list :
       {&model::StopTrack::stops, &model::StopTrack::pauses, &model::StopTrack::stalls, &model::StopTrack::covered}) {
    for (const model::Run* run : runs) std::ranges::copy((*run->track).*list, std::back_inserter(all.*list));
  }
  all.stops = united(std::move(all.stops));
  all.pauses = united(std::move(all.pauses));
  all.covered = united(std::move(all.covered));
  std::ranges::sort(all.stalls, {}, &Period::from);
  return all;
}

/// Puts each request into the timeline of the last run that began before it.
class RequestTimelines {
 public:
  RequestTimelines(std::span<model::Run* const> runs, std::size_t points)
      : runs_{runs}, points_{points}, series_{points} {}

  void add(Period request) {
    while (runs_.size() > 1 && start_of(*runs_[1]) <= request.from) close_run();
    const WallTime time = WallTime::from_ns(request.length());
    series_.add({WallTime::from_ns(request.to - start_of(*runs_.front())), time, 1, time});
  }

  void close_run() {
    std::vector<model::Spike> spikes = std::exchange(series_, model::Series<model::Spike>{points_}).take();
    if (std::optional<model::Timeline>& timeline = runs_.front()->timeline) timeline->requests = std::move(spikes);
    runs_ = runs_.subspan(1);
  }

 private:
  static std::int64_t start_of(const model::Run& run) {
    return run.track->has_dates && run.start_time ? std::chrono::nanoseconds{run.start_time->time_since_epoch()}.count()
                                                  : 0;
  }

  std::span<model::Run* const> runs_;
  std::size_t points_;
  model::Series<model::Spike> series_;
};

/// The parts of the periods that lie in the span, the longest first.
std::vector<std::int64_t> lengths_within(std::span<const Period> periods, Period span) {
  std::vector<std::int64_t> lengths;
  for (const Period& each : periods) {
    if (const std::int64_t length = std::min(each.to, span.to) - std::max(each.from, span.from); length > 0)
      lengths.push_back(length);
  }
  std::ranges::sort(lengths, std::greater{});
  return lengths;
}

/// The time for which stops still go on, at that share of all moments. `stops` has the longest first.
WallTime wait_at_random(std::span<const std::int64_t> stops, std::int64_t share_of_the_time) {
  std::int64_t sum = 0;
  std::int64_t wait = 0;
  for (std::int64_t count = 0; const std::int64_t stop : stops)
    wait = std::max(wait, ((sum += stop) - share_of_the_time) / ++count);
  return WallTime::from_ns(wait);
}

bool stops_are_mostly_gc(const model::Run& run) {
  const model::Costs costs = run.costs.value_or(model::Costs{});
  return costs.by_reason.empty() || costs.by_reason.front().name != model::word_for(model::Reason::not_gc) ||
         2 * costs.by_reason.front().time.ns() < costs.stopped.ns();
}

/// A run is not healthy if its stops are what its requests suffer from, however well it keeps the general limits.
void withdraw_all_clear(model::Run& run, const model::Requests& requests) {
  std::optional<model::RunVerdict>& verdict = run.diagnosis.verdict;
  if (!verdict || verdict->state != model::Health::healthy || !requests.without_stops ||
      (requests.blame != model::Blame::gc && requests.blame != model::Blame::partly))
    return;
  const std::int64_t goal_ms = std::max<std::int64_t>(requests.without_stops->p99.ns() / 1'000'000, 10);
  verdict = {model::Health::unjudged,
             fmt::format("Its stops keep the usual limits, but are too long for these requests. To have them judged by "
                         "a limit that suits, add --goal pause_max={}ms.",
                         goal_ms)};
}

/// The requests of one log beside the stops of one server.
class Join {
 public:
  Join(model::Profile& profile, const model::RequestLog& log, const model::Query& query)
      : profile_{profile}, log_{log}, query_{query} {
    TraceFinder finder{log};
    log.read([&](std::span<const Period> requests) {
      for (const Period& request : requests) {
        all_.add(request.length());
        finder.add(request);
      }
    });
    traces_ = finder.finish();
    runs_ = runs_around(profile, log, traces_.span);
    result_ = {.count = all_.count(), .latency = latency_of(all_), .notes = log.notes};
  }

  model::Requests run() {
    std::string obstacle = why_implausible(all_, traces_);
    if (obstacle.empty()) obstacle = why_not_one_server(runs_);
    if (obstacle.empty()) {
      track_ = track_of(runs_);
      alignment_ = align(traces_, track_, log_.has_dates && track_.has_dates);
      obstacle = why_unaligned(log_, traces_, track_, alignment_, all_);
    }
    if (obstacle.empty()) obstacle = estimate();
    if (!obstacle.empty()) refuse(result_, obstacle);
    return std::move(result_);
  }

 private:
  /// Returns why there is no estimate, if there is none.
  std::string estimate() {
    RequestTimelines timelines{runs_, query_.timeline_points};
    Period span{INT64_MAX, 0};
    const Replayed replayed = replay_without_stops(log_, track_, alignment_, quick(), [&](Period request) {
      timelines.add(request);
      span = {std::min(span.from, request.from), std::max(span.to, request.to)};
    });
    timelines.close_run();
    if (replayed.real.count() == 0) return why_apart(traces_.span, track_);
    if (may_blame_by_chance(replayed)) return why_no_trace(log_);

    const WallTime p99_of_all = result_.latency.p99;
    set_figures(replayed);
    const std::vector<std::int64_t> stops = lengths_within(track_.stops, span);
    std::int64_t covered = 0;
    for (const std::int64_t length : lengths_within(track_.covered, span)) covered += length;
    Grounds grounds{without_stalls(), wait_at_random(stops, covered / 100), WallTime::from_ns(log_.duration_step),
                    stops_are_mostly_gc(profile_.total), what_is_unseen(runs_)};
    if (query_.window.is_all() && is_much_lower(result_.latency.p99, p99_of_all, grounds.step))
      grounds.why_not_clear = fmt::format("With the requests that the GC files do not cover, it is {}.",
                                          core::duration_text(p99_of_all.ns()));
    answer(result_, grounds);
    add_notes(replayed, stops, covered);
    return "";
  }

  /// Stops are blamed only where they are known to lie among the requests. With whole seconds, so many requests may
  /// have met a long one that the slow ones would have done so whatever their cause.
  bool may_blame_by_chance(const Replayed& replayed) const {
    const std::int64_t p99 = replayed.real.quantile(990);
    if (!is_much_lower(WallTime::from_ns(replayed.without.quantile(990)), WallTime::from_ns(p99),
                       WallTime::from_ns(log_.duration_step)))
      return false;
    return alignment_.state != Alignment::State::aligned ||
           (log_.is_coarse() && 2 * replayed.delays.count_from(p99 / 2) > replayed.real.count());
  }

  std::int64_t quick() const { return all_.quantile(100); }

  void set_figures(const Replayed& replayed) {
    result_.count = replayed.real.count();
    const model::Latency real = result_.latency = latency_of(replayed.real);
    model::Latency without = latency_of(replayed.without);
    // A stand-in may be slower than the request that it stands for.
    for (const auto figure : {&model::Latency::p50, &model::Latency::p99, &model::Latency::p999})
      without.*figure = std::min(without.*figure, real.*figure);
    result_.without_stops = std::move(without);
    result_.slowest_met_share = static_cast<double>(replayed.delayed.count_from(real.p99.ns())) /
                                static_cast<double>(replayed.real.count_from(real.p99.ns()));
    if (alignment_.state == Alignment::State::aligned && log_.has_dates && track_.has_dates)
      result_.clock_offset = WallTime::from_ns(alignment_.offset);
  }

  std::optional<WallTime> without_stalls() const {
    if (track_.stalls.empty()) return std::nullopt;
    model::StopTrack as_stops = track_;
    as_stops.stops.insert(as_stops.stops.end(), track_.stalls.begin(), track_.stalls.end());
    as_stops.stops = united(std::move(as_stops.stops));
    as_stops.stalls.clear();
    return WallTime::from_ns(
        replay_without_stops(log_, as_stops, alignment_, quick(), [](Period) {}).without.quantile(990));
  }

  void add_notes(const Replayed& replayed, std::span<const std::int64_t> stops, std::int64_t covered) {
    constexpr std::int64_t worth_a_note = 10'000'000;
    std::vector<std::string>& notes = result_.notes;
    if (const std::int64_t left_out = all_.count() - result_.count; left_out > 0)
      notes.push_back(
          fmt::format("{} of the {} requests lie outside the time that the GC files cover, and are left out.", left_out,
                      all_.count()));
    if (alignment_.state != Alignment::State::aligned)
      notes.emplace_back(
          "The clocks could not be checked, but GC's stops are too short or too few to matter at any offset.");
    if (const std::int64_t offset = result_.clock_offset.value_or(WallTime{}).ns(); std::abs(offset) >= worth_a_note)
      notes.push_back(fmt::format("The clock of the requests is {} {} that of the JVM, which is allowed for.",
                                  core::duration_text(std::abs(offset)), offset > 0 ? "behind" : "ahead of"));
    if (!track_.stalls.empty())
      notes.push_back(fmt::format(
          "A stall counts only for one request that was open for all of it, as {} of {} could be. Requests that queued "
          "behind a stall do not count, so GC may cost more.",
          replayed.tied_stalls, track_.stalls.size()));
    if (std::ranges::any_of(runs_, [](const model::Run* run) { return !run->safepoints; }))
      notes.emplace_back(
          "The GC files have no safepoints, so the JVM may have been stopped for longer than is counted.");
    if (log_.is_coarse())
      notes.emplace_back("The requests have whole seconds, so any that can have met a stop is taken to have met it.");
    // So many would have begun well inside stops, had they come at their own pace.
    double expected = 0;
    for (const std::int64_t stop : stops)
      expected += static_cast<double>(std::max<std::int64_t>(stop - (2 * worth_a_note / 3), 0)) /
                  static_cast<double>(std::max<std::int64_t>(covered, 1)) * static_cast<double>(result_.count);
    if (expected > 0 && (log_.is_coarse() || static_cast<double>(replayed.begun_in_stops) < expected / 2))
      notes.emplace_back(
          "A server's own log, or a load that waits for each answer, misses those who wait for a stop to end. So GC "
          "costs clients more than is shown here, and never less.");
  }

  model::Profile& profile_;
  const model::RequestLog& log_;
  const model::Query& query_;
  core::Distribution all_;
  Traces traces_;
  std::vector<model::Run*> runs_;
  model::StopTrack track_;
  Alignment alignment_;
  model::Requests result_;
};

}  // namespace
}  // namespace requests

void add_requests(model::Profile& profile, const model::RequestLog& log, const model::Query& query) {
  const model::Requests joined = requests::Join{profile, log, query}.run();
  profile.total.requests = joined;
  if (profile.runs.size() == 1) profile.runs.front().requests = joined;
  if (!query.goals.empty()) return;
  requests::withdraw_all_clear(profile.total, joined);
  for (model::Run& run : profile.runs) requests::withdraw_all_clear(run, joined);
}

std::optional<model::Requests> requests_during(std::span<const model::Run> runs, const model::RequestLog& log) {
  model::StopTrack times;
  for (const model::Run& run : runs) {
    if (!log.has_dates || !run.track || !run.track->has_dates)
      throw InputError{
          "--requests needs dates in all files, to tell which requests are of which side. Without them, save a profile "
          "of each side with `report --requests --json`, and compare those"};
    std::ranges::copy(run.track->covered, std::back_inserter(times.covered));
  }
  times.covered = united(std::move(times.covered));
  const core::Distribution real = requests::replay_without_stops(log, times, {}, 0, [](model::Period) {}).real;
  if (real.count() == 0) return std::nullopt;
  return model::Requests{.count = real.count(), .latency = requests::latency_of(real)};
}

}  // namespace gcmeter::analysis
