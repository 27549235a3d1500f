#include "analysis/requests/obstacles.hpp"

#include <fmt/chrono.h>

#include <algorithm>
#include <queue>

#include "analysis/events/stop_track.hpp"
#include "analysis/requests/answer.hpp"
#include "core/text.hpp"
#include "model/vocabulary.hpp"

namespace gcmeter::analysis::requests {
namespace {

using model::Period;

/// The most that any request of this length can have been held for. The waits are in order, and apart.
std::int64_t most_held_in(std::int64_t window, std::span<const Period> waits) {
  std::int64_t most = 0;
  std::int64_t held = 0;
  for (auto first = waits.begin(); const Period& last : waits) {
    held += last.length();
    for (; first->to + window < last.from; ++first) held -= first->length();
    most = std::max(most, held);
  }
  return most;
}

/// The stalls, and the stops that held a pause.
std::vector<Period> waits_for_gc(const model::StopTrack& track) {
  constexpr std::int64_t rounding_of_stamps = 2'000'000;
  std::vector<Period> waits = track.stalls;
  std::ranges::copy_if(track.stops, std::back_inserter(waits), [&track](Period stop) {
    const auto pause = std::ranges::lower_bound(track.pauses, stop.from - rounding_of_stamps, {}, &Period::to);
    return pause != track.pauses.end() && pause->from <= stop.to + rounding_of_stamps;
  });
  return united(std::move(waits));
}

/// How many requests of at least `slow` there are in the fullest so many spans of time of that width.
std::int64_t slow_in_fullest(const model::RequestLog& log, std::int64_t slow, std::int64_t width, std::size_t spans) {
  std::priority_queue<std::int64_t, std::vector<std::int64_t>, std::greater<>> fullest;
  std::int64_t span = 0;
  std::int64_t count = 0;
  const auto close_span = [&] {
    fullest.push(std::exchange(count, 0));
    if (fullest.size() > spans) fullest.pop();
  };
  log.read([&](std::span<const Period> requests) {
    for (const Period& request : requests) {
      if (request.length() < slow) continue;
      if (request.from / width != span) close_span();
      span = request.from / width;
      ++count;
    }
  });
  for (close_span(); !fullest.empty(); fullest.pop()) count += fullest.top();
  return count;
}

/// Whether p99 would stay without GC, wherever its waits lie among the requests. Short waits can take only so much from
/// each request, and long ones can meet only so many of the slow requests.
bool stays_at_any_offset(const model::RequestLog& log, const core::Distribution& times, Period span,
                         const model::StopTrack& track) {
  std::vector<Period> waits = waits_for_gc(track);
  std::erase_if(waits, [span](Period each) {
    return each.to < span.from - farthest_offset || each.from > span.to + farthest_offset;
  });
  const std::int64_t p99 = times.quantile(990);
  const std::int64_t much_lower = highest_much_lower(WallTime::from_ns(p99), WallTime::from_ns(log.duration_step)).ns();
  if (p99 - most_held_in(p99, waits) > much_lower) return true;
  const std::int64_t longest = std::ranges::max(waits, {}, &Period::length).length();
  const std::size_t long_ones = std::erase_if(waits, [p99](Period each) { return 20 * each.length() > p99; });
  const std::int64_t slow = much_lower + most_held_in(p99, waits) + 1;
  // Each meets the requests of a time that lies across two such spans.
  const std::int64_t met = slow_in_fullest(log, slow, (2 * longest) + p99 + log.stamp_step, 2 * long_ones);
  return 100 * (times.count_from(slow) - met) > times.count();
}

std::string dates_text(Period period) {
  const auto date = [](std::int64_t ns) { return fmt::gmtime(static_cast<std::time_t>(ns / 1'000'000'000)); };
  return fmt::format("{:%F %T} to {:%F %T}", date(period.from), date(period.to));
}

}  // namespace

std::string why_implausible(const core::Distribution& times, const Traces& traces) {
  const std::int64_t starts = traces.last_start - traces.span.from;
  if (times.quantile(999) <= starts) return "";
  return fmt::format("Some requests took {}, though all began within {}. Check the unit of --request-duration.",
                     core::duration_text(times.quantile(999)), core::duration_text(starts));
}

std::string why_not_one_server(std::span<model::Run* const> runs) {
  constexpr std::chrono::seconds handover{10};
  if (runs.empty()) return "The GC files have no single stops with their times. Give a log or a recording.";
  for (std::size_t i = 1; i < runs.size(); ++i) {
    const model::Run& earlier = *runs[i - 1];
    const std::optional<std::chrono::system_clock::time_point>& start = runs[i]->start_time;
    if (!earlier.track->has_dates || !runs[i]->track->has_dates || !earlier.start_time || !start)
      return "The GC files have several runs, and not all have dates. Give the file of one run.";
    if (*start + handover < *earlier.start_time + std::chrono::nanoseconds{earlier.wall.value_or(WallTime{}).ns()})
      return "Several JVMs ran at once. Give the files of the one that served the requests, or choose it with --name.";
  }
  return "";
}

std::string why_apart(Period span, const model::StopTrack& track) {
  return fmt::format(
      "They do not overlap: the requests are from {}, and the GC files from {} UTC. If a clock or a zone is wrong, "
      "--request-shift moves the requests.",
      dates_text(span), dates_text({track.covered.front().from, track.covered.back().to}));
}

std::string why_unaligned(const model::RequestLog& log, const Traces& traces, const model::StopTrack& track,
                          const Alignment& alignment, const core::Distribution& times) {
  if (alignment.state == Alignment::State::aligned) return "";
  if (!log.has_dates || !track.has_dates)
    return fmt::format("They cannot be aligned: the {} no dates, and the stops match no gaps among the requests.{}",
                       log.has_dates ? "GC log has" : "requests have",
                       track.has_dates ? "" : " Add the decorator `time` to -Xlog, or -XX:+PrintGCDateStamps.");
  if (std::ranges::none_of(track.covered,
                           [&](Period each) { return each.from < traces.span.to && traces.span.from < each.to; }))
    return why_apart(traces.span, track);
  if (alignment.state == Alignment::State::contradicted)
    return "They cannot be aligned: the stops left no trace among the requests, even with a clock a minute off. Check "
           "that this JVM served them, and the fields and units that you named. If a clock or a zone is wrong, "
           "--request-shift moves the requests.";
  return stays_at_any_offset(log, times, traces.span, track) ? "" : why_no_trace(log);
}

std::string why_no_trace(const model::RequestLog& log) {
  return log.is_coarse()
             ? "They cannot be aligned: the requests have whole seconds, in which these stops leave no clear trace. "
               "Log "
               "milliseconds, as with %{begin:msec}t in Tomcat, $msec in nginx or K6_CSV_TIME_FORMAT=unix_milli."
             : "They cannot be aligned: these stops are too short or too few to leave a clear trace among the "
               "requests. "
               "A longer or heavier load may show one.";
}

std::string what_is_unseen(std::span<model::Run* const> runs) {
  for (const model::Run* run : runs) {
    const std::optional<model::Collector> collector = run->subject.collector;
    if (collector && model::traits_of(collector).is_concurrent && !run->stalls)
      return fmt::format("These files do not show when {} held up a thread that allocated. A log with -Xlog:gc* does.",
                         model::title_of(*collector));
    if (run->stalls && run->stalls->total > WorkerTime{} && run->track->stalls.empty())
      return "The collector also held up threads that allocated, and the log has only the sum of that.";
    if (!run->pauses || run->pauses->bound_of_totals() == model::Bound::lower)
      return "Some pauses are missing from the GC files.";
  }
  return "";
}

}  // namespace gcmeter::analysis::requests
