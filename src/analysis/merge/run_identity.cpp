#include "analysis/merge/run_identity.hpp"

#include <algorithm>
#include <array>

#include "model/tick_clock.hpp"

namespace gcmeter::analysis {
namespace {

using namespace std::chrono_literals;
using model::Run;
using model::SourceKind;
using From = RecordedRun::From;
/// Whether two runs are the same. A rule that gives no answer leaves the question to the next.
using Answer = std::optional<bool>;

/// Between the start of a process, that of its JVM, and uptime zero in its log.
constexpr auto start_error = 100ms;
/// Windows that follow each other are saved with their starts rounded.
constexpr auto rounding = 5ms;

bool differ(const auto& a, const auto& b) {
  return a && b && a != b;
}

bool is_summary(const RecordedRun& recorded) {
  return recorded.from == From::summary;
}

/// Two logs give a pause the very same length, and so do two recordings.
bool have_one_timer(const Run& a, const Run& b) {
  return has_source(a, SourceKind::gclog) == has_source(b, SourceKind::gclog) &&
         has_source(a, SourceKind::jfr) == has_source(b, SourceKind::jfr);
}

Answer by_subject(const RecordedRun& first, const RecordedRun& second) {
  const model::Subject& a = first.run.subject;
  const model::Subject& b = second.run.subject;
  // A recording has the pid that the JVM had inside its container.
  const bool same_namespace = has_source(first.run, SourceKind::proc) == has_source(second.run, SourceKind::proc);
  if (differ(a.collector, b.collector) || differ(a.runtime, b.runtime) || differ(a.origin, b.origin) ||
      (same_namespace && differ(a.pid, b.pid)))
    return false;
  return std::nullopt;
}

/// The reader of a file has already decided which of its runs are distinct.
Answer by_file(const RecordedRun& first, const RecordedRun& second) {
  const bool in_one_profile =
      first.profile && first.profile == second.profile && !first.run.may_repeat && !second.run.may_repeat;
  const bool in_one_log = first.from == From::log && second.from == From::log &&
                          std::ranges::find_first_of(first.run.sources, second.run.sources) != first.run.sources.end();
  return in_one_profile || in_one_log ? Answer{false} : std::nullopt;
}

/// Compares the pauses of two logs or recordings, which come from different timers or have different decorators.
Answer by_marks(const RecordedRun& first, const RecordedRun& second) {
  if (is_summary(first) || is_summary(second)) return std::nullopt;
  const bool are_logs = first.from == From::log && second.from == From::log;
  if (const Answer agree = first.marks.agree_with(second.marks, are_logs)) return agree;
  // A log of ZGC may have cycles and no pauses.
  constexpr std::size_t fewest_collections = 3;
  if (std::min(first.collection_marks.size(), second.collection_marks.size()) >= fewest_collections &&
      first.collection_marks.agree_with(second.collection_marks, false) == true)
    return true;
  // The readers have joined the files of one kind that go together.
  if (first.from == second.from && first.run.pauses.has_value() == second.run.pauses.has_value()) return false;
  return std::nullopt;
}

/// Figures over different times add up rightly, whichever JVM they are of.
Answer by_separate_times(const RecordedRun& first, const RecordedRun& second) {
  const auto precedes = [](const Run& a, const Run& b) {
    return a.start_time && a.wall && b.start_time && *a.start_time < *b.start_time &&
           WallTime{*b.start_time - *a.start_time + rounding} >= *a.wall;
  };
  const bool apart = precedes(first.run, second.run) || precedes(second.run, first.run);
  return apart && (first.profile || second.profile) ? Answer{false} : std::nullopt;
}

/// Which landmarks of a profile or of counters were met in a log or recording. It is empty for any other pair.
LandmarkMatch landmarks_met(const RecordedRun& summary, const RecordedRun& stream) {
  const auto entry = stream.landmark_matches.find(summary.number);
  return is_summary(summary) && entry != stream.landmark_matches.end() ? entry->second : LandmarkMatch{};
}

/// Whether a log or recording has the longest pauses of a profile.
Answer by_landmarks(const RecordedRun& summary, const RecordedRun& stream) {
  const LandmarkMatch seen = landmarks_met(summary, stream);
  std::size_t sought = seen.passed.size();
  for (const model::Stop& stop : summary.run.worst_stops)
    sought +=
        static_cast<std::size_t>(std::ranges::count_if(stop.pauses, [](const auto& pause) { return !pause.gc_id; }));
  if (3 * seen.found.size() > 2 * sought) return true;
  if (have_one_timer(summary.run, stream.run) && 3 * seen.found.size() < seen.passed.size()) return false;
  return std::nullopt;
}

/// Whether a log or recording has the last pause that the counters know. Two runs of one job may agree on that by
/// chance, so this rule comes after the one that compares dates.
Answer by_last_pause(const RecordedRun& summary, const RecordedRun& stream) {
  const auto last = summary.run.fingerprint.last_pause;
  if (!last) return std::nullopt;
  const auto number = last->number;
  const std::set<std::int64_t> counts = landmarks_met(summary, stream).last_pause_at;
  const bool counts_from_start = number && stream.has_its_start && stream.run.pauses && !stream.lost_events;
  const bool is_found = counts_from_start ? counts.contains(number.value_or(0)) : !counts.empty();
  return is_found ? Answer{true} : std::nullopt;
}

/// Whether a stop of `other` would be among the worst of `run`, if they were of one JVM.
bool would_keep(const Run& run, const model::Stop& stop, const Run& other) {
  const WallTime at = stop.start.value_or(WallTime{}) + other.fingerprint.uptime_at_start.value_or(WallTime{}) -
                      run.fingerprint.uptime_at_start.value_or(WallTime{});
  return at >= WallTime{} && at <= run.wall.value_or(at) &&
         (run.worst_stops.size() < model::worst_stops_kept || stop.paused() > run.worst_stops.back().stopped);
}

/// Whether two profiles have the same longest stops.
Answer by_worst_stops(const RecordedRun& first, const RecordedRun& second) {
  const Run& a = first.run;
  const Run& b = second.run;
  if (!is_summary(first) || !is_summary(second) || !have_one_timer(a, b) || a.worst_stops.empty()) return std::nullopt;
  std::size_t shared = 0;
  std::size_t missing = 0;
  for (const model::Stop& stop : b.worst_stops) {
    if (stop.pauses.empty()) continue;
    const bool is_shared = std::ranges::any_of(a.worst_stops, [&](const model::Stop& other) {
      return other.paused() == stop.paused() && !other.pauses.empty() && other.pauses[0].gc_id == stop.pauses[0].gc_id;
    });
    if (is_shared) ++shared;
    if (!is_shared && would_keep(a, stop, b)) ++missing;
  }
  return shared + missing == 0 ? std::nullopt : Answer{shared > 2 * missing};
}

/// Whether the rough start of `late` may be a moment in the start of the JVM that `other` shows.
bool may_have_begun_in(const RecordedRun& late, const Run& other) {
  const auto& own_start = late.run.fingerprint.jvm_start;
  const auto& from = late.run.start_time;
  if (!late.start_is_rough || !own_start || !from || !other.fingerprint.jvm_start) return false;
  if (other.start_time && other.wall && WallTime{*from - *other.start_time} > *other.wall) return false;
  const std::int64_t drift = model::tick_clock::largest_drift_ns(WallTime{*from - *own_start}.ns());
  const std::int64_t lag = WallTime{*own_start - *other.fingerprint.jvm_start}.ns();
  return lag > -drift && lag < model::tick_clock::largest_lag_ns + drift;
}

Answer by_start(const RecordedRun& first, const RecordedRun& second) {
  const Run& a = first.run;
  const Run& b = second.run;
  if (!a.fingerprint.jvm_start || !b.fingerprint.jvm_start) {
    // Where the start of the process is unknown, that of the figures stands in for it.
    const auto start = [](const Run& run) {
      return run.fingerprint.jvm_start ? run.fingerprint.jvm_start : run.start_time;
    };
    const auto one = start(a);
    const auto other = start(b);
    return one && other && std::chrono::abs(*one - *other) < start_error ? Answer{true} : std::nullopt;
  }
  const auto gap = std::chrono::abs(*a.fingerprint.jvm_start - *b.fingerprint.jvm_start);
  // Two readings of the counters of one JVM give the very same start.
  if (has_source(a, SourceKind::hsperfdata) && has_source(b, SourceKind::hsperfdata)) return gap < 1ms;
  if (gap < start_error) return true;
  return may_have_begun_in(first, b) || may_have_begun_in(second, a) ? std::nullopt : Answer{false};
}

/// The last resort. The counts may differ by one, because counters also count the safepoint in which a JVM exits.
Answer by_sums(const RecordedRun& first, const RecordedRun& second) {
  const Run& a = first.run;
  const Run& b = second.run;
  const auto are_within = [](std::optional<WallTime> one, std::optional<WallTime> other, double error) {
    return one && other && (one == other || std::abs(core::ratio(*one, *other).value_or(0) - 1) < error);
  };
  const bool agree = a.safepoints && b.safepoints && a.safepoints->stopped && b.safepoints->stopped
                         ? std::abs(a.safepoints->count - b.safepoints->count) <= 1 &&
                               are_within(a.safepoints->stopped, b.safepoints->stopped, 0.02)
                         : a.pauses && b.pauses && pause_count(a) == pause_count(b) &&
                               are_within(a.pauses->total, b.pauses->total, 0.05);
  return agree ? Answer{true} : std::nullopt;
}

/// The first that answers, for either order of the two, decides.
constexpr std::array rules{by_subject, by_file,       by_marks, by_separate_times, by_landmarks, by_worst_stops,
                           by_start,   by_last_pause, by_sums};

}  // namespace

std::optional<bool> are_same_run(const RecordedRun& first, const RecordedRun& second) {
  for (const auto rule : rules) {
    if (const Answer answer = rule(first, second)) return answer;
    if (const Answer answer = rule(second, first)) return answer;
  }
  return std::nullopt;
}

}  // namespace gcmeter::analysis
