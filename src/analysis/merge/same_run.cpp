#include "analysis/merge/same_run.hpp"

#include <algorithm>
#include <tuple>

#include "analysis/merge/add_log.hpp"
#include "analysis/merge/run_identity.hpp"
#include "model/merge.hpp"
#include "model/result.hpp"

namespace gcmeter::analysis {
namespace {

using model::Run;

const model::NoteKind same_run_note{
    "same_run", "Two files show one run, over different times. Report each alone to see all of it.",
    "The run in {used} is also in {other}, but over another time. The figures are those of the former."};
const model::NoteKind maybe_same_run_note{
    "maybe_same_run",
    "Nothing tells whether two files show one run, so only one of them is in the sums. Report them one at a time, or "
    "log with `time` and `uptime`.",
    "Nothing tells whether {left_out} shows the same run as {used}, so it is left out of the sums. A log with dates "
    "can be matched."};

/// Of two files of one run, the figures come from the greater: single pauses beat sums, and then more beats fewer.
/// Polling counts all of ZGC's pauses, but only the JVM's own files show its heap.
auto detail_of(const RecordedRun& recorded) {
  const Run& run = recorded.run;
  return std::tuple{run.pauses && run.pauses->max && run.pauses->count,
                    pause_count(run),
                    run.timeline && !run.timeline->heap.empty(),
                    run.safepoints.has_value(),
                    run.cpu.has_value(),
                    run.phases.size(),
                    run.wall};
}

std::string file_of(const Run& run) {
  const auto named =
      std::ranges::find_if(run.sources, [](const model::Source& source) { return source.file.has_value(); });
  return named == run.sources.end() ? "a profile" : named->file.value_or("");
}

void take_better_fingerprint(RecordedRun& main, const RecordedRun& other) {
  model::Fingerprint& print = main.run.fingerprint;
  fill(print.last_pause, other.run.fingerprint.last_pause);
  // Counters give every reader the very same start.
  const bool is_counted = has_source(other.run, model::SourceKind::hsperfdata);
  if (!other.run.fingerprint.jvm_start || (print.jvm_start && !main.start_is_rough && !is_counted)) return;
  print.jvm_start = other.run.fingerprint.jvm_start;
  main.start_is_rough = other.start_is_rough;
}

/// How long after the start of `earlier` the figures of `later` start, if that is known.
std::optional<WallTime> offset_between(const Run& earlier, const Run& later) {
  if (earlier.start_time && later.start_time) return WallTime{*later.start_time - *earlier.start_time};
  if (!earlier.fingerprint.uptime_at_start || !later.fingerprint.uptime_at_start) return std::nullopt;
  return *later.fingerprint.uptime_at_start - *earlier.fingerprint.uptime_at_start;
}

/// Whether `other` has only sums, which cover all of `main` and more.
bool sums_up_more(const RecordedRun& other, const RecordedRun& main) {
  constexpr WallTime slack_at_the_start{std::chrono::milliseconds{100}};
  const bool from_jvm_start = other.run.fingerprint.uptime_at_start == WallTime{};
  return other.from == RecordedRun::From::summary && other.run.worst_stops.empty() &&
         main.from != RecordedRun::From::summary && counts_more(other.run, main) &&
         (from_jvm_start || offset_between(other.run, main.run) >= WallTime{} - slack_at_the_start);
}

/// The recorder's splits say more than a JVM's own recording does.
void take_better_memory(Run& main, Run& other) {
  if (!other.memory || (main.memory && (main.memory->is_split() || !other.memory->is_split()))) return;
  const WallTime shift = offset_between(main, other).value_or(WallTime{});
  main.memory = other.memory;
  main.memory->at = std::max(other.memory->at.value_or(WallTime{}) + shift, WallTime{});
  if (!main.timeline || !other.timeline) return;
  main.timeline->memory = std::move(other.timeline->memory);
  for (model::MemoryPoint& point : main.timeline->memory) point.at = std::max(point.at + shift, WallTime{});
}

void merge(model::MeasuredRun& main, model::MeasuredRun other) {
  const bool same_pauses = !other.pauses || !main.pauses || pause_count(main) == pause_count(other);
  const auto wall_ratio = main.wall && other.wall ? core::ratio(*main.wall, *other.wall) : std::nullopt;
  const bool same_time = wall_ratio ? *wall_ratio > 0.95 && *wall_ratio < 1.05 : same_pauses;

  main.out_of_memory = stronger(main.out_of_memory, other.out_of_memory);
  const bool cover_the_same = same_time || (same_pauses && other.pauses);
  if (cover_the_same) {
    if (!main.safepoints && other.safepoints && !other.worst_stops.empty()) {
      // Stops that know their safepoints explain more than bare pauses do.
      main.worst_stops = std::move(other.worst_stops);
      main.evidence.account = std::move(other.evidence.account);
      main.costs = other.costs;
      shift_stops(main.worst_stops, offset_between(main, other).value_or(WallTime{}));
    }
    fill(main.cycle, other.cycle);
    if (other.phases.size() > main.phases.size()) main.phases = other.phases;
  }
  take_better_memory(main, other);
  fill_fields<Run>(main, other, cover_the_same);
  main.diagnosis.verdict.reset();
  fill(main.rows, other.rows);
  if (!main.track) main.track = other.track;
  if (!same_time) append_new(main.warnings, {same_run_note({{"used", file_of(main)}, {"other", file_of(other)}})});
  append_new(main.sources, other.sources);
  drop_answered_notes(main);
}

void merge(RecordedRun& main, RecordedRun other) {
  take_better_fingerprint(main, other);
  if (!sums_up_more(other, main)) return merge(main.run, std::move(other.run));
  const WallTime shift = std::max(offset_between(other.run, main.run).value_or(WallTime{}), WallTime{});
  add_log(other.run, main, shift);
  main.run = std::move(other.run);
}

}  // namespace

std::vector<model::MeasuredRun> distinct_runs(std::vector<RecordedRun> recorded) {
  std::vector<RecordedRun*> best_first;
  best_first.reserve(recorded.size());
  for (RecordedRun& each : recorded) best_first.push_back(&each);
  std::ranges::stable_sort(best_first, std::greater{}, [](const RecordedRun* each) { return detail_of(*each); });

  std::vector<RecordedRun*> kept;
  for (RecordedRun* each : best_first) {
    const RecordedRun* lookalike = nullptr;
    const auto same = std::ranges::find_if(kept, [&](const RecordedRun* other) {
      const auto verdict = are_same_run(*other, *each);
      if (!verdict && !other->run.may_repeat) lookalike = other;
      return verdict == true;
    });
    if (same != kept.end()) {
      merge(**same, std::move(*each));
      continue;
    }
    kept.push_back(each);
    if (lookalike != nullptr && !std::exchange(each->run.may_repeat, true)) {
      each->run.warnings.push_back(
          maybe_same_run_note({{"left_out", file_of(each->run)}, {"used", file_of(lookalike->run)}}));
    }
  }
  std::ranges::sort(kept, {}, [](const RecordedRun* each) { return std::pair{each->run.start_time, each}; });
  std::vector<model::MeasuredRun> runs;
  runs.reserve(kept.size());
  for (RecordedRun* each : kept) runs.push_back(std::move(each->run));
  return runs;
}

}  // namespace gcmeter::analysis
