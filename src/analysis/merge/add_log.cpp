#include "analysis/merge/add_log.hpp"

#include <algorithm>
#include <utility>

#include "model/merge.hpp"

namespace gcmeter::analysis {
namespace {

using model::Bound;
using model::MeasuredRun;
using model::Run;

const model::NoteKind log_partial_note{
    "log_partial", "The log lacks some of the stops that the JVM had. Give all of its files.",
    "The log or recording lacks some of the JVM's stops, as when it began late, was rotated away or met a full disk. "
    "Totals come from the counters where those have them. The longest pause, phases and causes are those of the part "
    "that was read."};

/// Counters count a safepoint as it begins, and a JVM's last one never ends.
constexpr std::int64_t safepoints_under_way = 1;
/// The uptimes of JDK 8 start when its launcher has loaded the JVM.
constexpr WallTime largest_join_error{std::chrono::milliseconds{200}};

bool has_fewer_pauses(const Run& counted, const RecordedRun& log) {
  if (!counted.pauses || !log.run.pauses || counted.pauses->bound_of_totals() == Bound::upper) return false;
  return log.run.pauses->count && counted.pauses->count > *log.run.pauses->count + log.near_edge.pauses;
}

/// Where the counters give only an upper bound on the count, a log that reaches that bound has every pause too.
bool has_every_pause(const Run& counted, const RecordedRun& log) {
  if (!counted.pauses || !log.run.pauses) return false;
  const Bound bound = counted.pauses->bound_of_totals();
  if (bound == Bound::upper) return counted.pauses->count && counted.pauses->count == log.run.pauses->count;
  return bound == Bound::exact && !has_fewer_pauses(counted, log);
}

bool has_fewer_safepoints(const Run& counted, const RecordedRun& log) {
  return counted.safepoints && log.run.safepoints &&
         counted.safepoints->count > log.run.safepoints->count + log.near_edge.safepoints + safepoints_under_way;
}

/// For collectors whose counters do not count pauses: they still say when the last collection was.
bool ends_early(const Run& counted, const RecordedRun& log, WallTime shift) {
  const model::Fingerprint& print = counted.fingerprint;
  if (!print.last_pause || !print.uptime_at_start || !log.last_stamp) return false;
  const WallTime last_collection = print.last_pause->uptime - *print.uptime_at_start;
  return last_collection > shift + *log.last_stamp + largest_join_error;
}

/// The pauses that are missing count as taking no time, which makes each quantile a lower bound too.
model::Pauses partial_pauses(model::Pauses logged, const std::optional<model::Pauses>& counted) {
  logged.bound = Bound::lower;
  if (!counted || counted->count < logged.count) return logged;
  if (logged.distribution && logged.max && counted->bound_of_totals() != Bound::upper) {
    logged.distribution->add_zeros(counted->count.value_or(0) - logged.count.value_or(0));
    logged.take_quantiles();
  }
  logged.count = counted->count;
  logged.total = counted->total;
  if (counted->bound_of_totals() != Bound::lower) logged.totals_bound = counted->bound_of_totals();
  return logged;
}

model::Safepoints partial_safepoints(model::Safepoints logged, const std::optional<model::Safepoints>& counted) {
  logged.bound = Bound::lower;
  if (!counted || !counted->stopped || counted->count < logged.count) return logged;
  return {counted->count,   counted->stopped, counted->reach, logged.max_stopped,
          logged.max_reach, Bound::lower,     Bound::exact};
}

/// Returns whether the log is whole.
bool add_stops(Run& counted, RecordedRun& log, WallTime shift) {
  const bool lacks_pauses = has_fewer_pauses(counted, log);
  const bool lacks_safepoints = has_fewer_safepoints(counted, log);
  const bool looks_cut = !log.has_its_start || log.lost_events || ends_early(counted, log, shift);
  // A log that has as many pauses as the counters is whole, even if it looks cut.
  const bool pauses_agree = has_every_pause(counted, log);
  const bool is_whole = !lacks_pauses && !lacks_safepoints && (pauses_agree || !looks_cut);

  if (auto& pauses = log.run.pauses) {
    pauses->bound = Bound::exact;
    counted.pauses = is_whole || pauses_agree ? *pauses : partial_pauses(*pauses, counted.pauses);
  }
  if (auto& safepoints = log.run.safepoints) {
    safepoints->bound.reset();
    counted.safepoints = is_whole ? *safepoints : partial_safepoints(*safepoints, counted.safepoints);
  }
  counted.stalls = log.run.stalls;
  if (counted.stalls && !is_whole) counted.stalls->bound = Bound::lower;
  return is_whole;
}

/// Counters know the limits of pools, and those that a log leaves out.
void add_counted_pools(model::Heap& logged, const model::Heap& counted) {
  for (const model::PoolFigures& pool : counted.pools) {
    const auto same = std::ranges::find(logged.pools, pool.name, &model::PoolFigures::name);
    if (same == logged.pools.end()) {
      logged.pools.push_back(pool);
    } else {
      fill_fields(*same, pool, true);
    }
  }
  std::ranges::sort(logged.pools, {}, &model::PoolFigures::name);
}

void add_timeline(Run& counted, model::Timeline logged, WallTime shift) {
  for (auto* spikes : {&logged.pauses, &logged.safepoints, &logged.stalls}) {
    for (model::Spike& spike : *spikes) spike.at += shift;
  }
  for (model::HeapPoint& point : logged.heap) point.at += shift;
  for (model::MemoryPoint& point : logged.memory) point.at += shift;
  for (model::Gap& gap : logged.gaps) gap = {gap.from + shift, gap.to + shift};
  if (counted.timeline) {
    if (!counted.timeline->memory.empty()) logged.memory = std::move(counted.timeline->memory);
    logged.cpu_groups = std::move(counted.timeline->cpu_groups);
    logged.cpu = std::move(counted.timeline->cpu);
  }
  counted.timeline = std::move(logged);
}

void add_events(MeasuredRun& counted, MeasuredRun& logged, WallTime shift) {
  counted.out_of_memory = lack_of_memory(logged, counted.out_of_memory);
  if (logged.heap && counted.heap) {
    add_counted_pools(*logged.heap, *counted.heap);
    counted.heap.reset();
  }
  fill_fields<Run>(counted, logged, true);
  counted.worst_stops = std::move(logged.worst_stops);
  shift_stops(counted.worst_stops, shift);
  counted.evidence.trends = std::move(logged.evidence.trends);
  counted.evidence.account = std::move(logged.evidence.account);
  // What a saved profile concluded from its sums alone no longer holds.
  counted.costs.reset();
  counted.diagnosis.verdict.reset();
  counted.cycle = std::move(logged.cycle);
  counted.trace = logged.trace;
  counted.rows = logged.rows;
  counted.track = logged.track;
  if (auto& minute = counted.spread.worst_minute) {
    minute->paused_from += shift;
    minute->allocated_from = sum(minute->allocated_from, std::optional{shift});
  }
  add_timeline(counted, std::move(logged.timeline).value_or(model::Timeline{}), shift);
  append_new(counted.sources, logged.sources);
  append_new(counted.warnings, logged.warnings);
}

}  // namespace

bool counts_more(const Run& counted, const RecordedRun& log) {
  return has_fewer_pauses(counted, log) || has_fewer_safepoints(counted, log);
}

void shift_stops(std::vector<model::Stop>& stops, WallTime shift) {
  for (model::Stop& stop : stops) {
    if (stop.start) stop.start = std::max(*stop.start + shift, WallTime{});
    stop.at.reset();
  }
}

void add_log(MeasuredRun& counted, RecordedRun log, WallTime shift) {
  if (!add_stops(counted, log, shift)) counted.warnings.push_back(log_partial_note());
  add_events(counted, log.run, shift);
  drop_answered_notes(counted);
}

void add_polled(MeasuredRun& counted, MeasuredRun polled) {
  if (counted.pauses && polled.pauses && polled.pauses->max) {
    const model::Pauses totals = std::exchange(*counted.pauses, *polled.pauses);
    counted.pauses->count = totals.count;
    counted.pauses->total = totals.total;
    if (totals.bound == Bound::upper) counted.pauses->totals_bound = Bound::upper;
  }
  if (counted.safepoints && polled.safepoints) {
    counted.safepoints->max_stopped = polled.safepoints->max_stopped;
    counted.safepoints->max_reach = polled.safepoints->max_reach;
  }
  if (counted.heap && polled.heap) polled.heap->ages = counted.heap->ages;
  add_events(counted, polled, {});
}

void add_late_threads(Run& logged, const Run& polled) {
  for (const model::Stop& seen : polled.worst_stops) {
    const auto same = std::ranges::find_if(logged.worst_stops, [&seen](const model::Stop& stop) {
      const auto apart = [](std::optional<WallTime> a, std::optional<WallTime> b) {
        return a && b ? std::abs((*a - *b).ns()) : INT64_MAX;
      };
      return !stop.late_thread && apart(stop.start, seen.start) < largest_join_error.ns() &&
             apart(stop.reach, seen.reach) < seen.reach.value_or(WallTime{}).ns() / 10;
    });
    if (same != logged.worst_stops.end()) same->late_thread = seen.late_thread;
  }
}

std::optional<model::OutOfMemory> lack_of_memory(const Run& logged, std::optional<model::OutOfMemory> polled) {
  const bool has_every_stop = logged.safepoints && logged.safepoints->max_stopped && !logged.safepoints->bound;
  return has_every_stop && polled && !polled->is_sure() ? logged.out_of_memory : stronger(logged.out_of_memory, polled);
}

}  // namespace gcmeter::analysis
