#include "analysis/events/run_builder.hpp"

#include <algorithm>
#include <unordered_map>

#include "analysis/events/heap_figures.hpp"
#include "analysis/events/memory_history.hpp"
#include "analysis/events/phase_tree.hpp"
#include "analysis/events/run_clock.hpp"
#include "analysis/events/settle_figures.hpp"
#include "analysis/events/stalls.hpp"
#include "analysis/events/stop_list.hpp"
#include "analysis/events/stop_track.hpp"
#include "analysis/events/trends.hpp"
#include "analysis/merge/snapshots.hpp"
#include "model/sums.hpp"

namespace gcmeter::analysis {
namespace {

const model::NoteKind safepoints_incomplete_note{
    "safepoints_incomplete",
    "Many pauses are in none of the safepoints that were recorded. Record all safepoints, or go by the pauses.",
    "Safepoints are left out: many pauses are in none of those that were recorded."};

void add_histograms(std::vector<model::HeapContents> histograms, model::Run& run) {
  if (histograms.empty()) return;
  for (model::HeapContents& each : histograms)
    each.snapshots.front().file = run.sources.empty() ? "" : run.sources.front().file.value_or("");
  run.contents = joined_snapshots(std::move(histograms));
}

bool sizes_span_whole_cycles(const model::RunFacts& facts) {
  const auto collector = facts.subject.collector;
  return collector == model::Collector::zgc ||
         (facts.is_recording && (!collector || collector == model::Collector::shenandoah));
}

/// The strongest sign of a lack of memory, with its position moved by `shift`.
std::optional<model::OutOfMemory> first_sign(std::optional<model::OutOfMemory> sign, const model::RunFacts& facts,
                                             WallTime shift) {
  // Polling guesses which pauses shared a safepoint, so what follows from that is never sure.
  if (facts.polled && sign) sign->evidence = model::OutOfMemory::Evidence::possible;
  if (facts.polled) sign = stronger(sign, facts.polled->out_of_memory);
  if (sign && sign->at) sign->at = std::max(*sign->at + shift, WallTime{});
  return sign;
}

std::optional<WallTime> place_in_trace(const RunClock& clock, model::Stamp stamp) {
  if (!clock.has_origin()) throw InputError{"it has no time stamps, so --trace cannot be used"};
  const auto at = clock.position(stamp);
  return at ? std::optional{*at + clock.uptime_at_origin()} : std::nullopt;
}

}  // namespace

using model::Stamp;

struct RunBuilder::Open {
  Open(const model::Query& query, Stamp origin)
      : clock{query.window, origin},
        stops{query.gc_id, findings::long_stop_limit(query.goals)},
        timeline{query.timeline_points},
        tracks_stops{query.tracks_stops} {}

  /// Nothing unless stops are tracked.
  std::optional<model::Period> tracked(Stamp end, WallTime duration) const {
    return tracks_stops ? clock.period_of(end, duration) : std::nullopt;
  }

  std::shared_ptr<const model::StopTrack> finish_track(bool may_go_on) {
    if (!tracks_stops || !clock.wall()) return nullptr;
    const auto epoch = clock.epoch_at_origin();
    return std::make_shared<model::StopTrack>(
        track.finish(epoch.value_or(-clock.start().ns()), epoch.has_value(), may_go_on));
  }

  std::optional<model::Pauses> pauses_for(const model::RunFacts& facts) const {
    const auto bound = facts.lost_events ? model::Bound::lower : model::Bound::exact;
    if (pause_times.count() > 0) {
      model::Pauses pauses = model::Pauses::of(pause_times, bound);
      pauses.total = pauses.total.value_or(WallTime{}) - paused_outside;
      pauses.cpu = pause_cpu;
      return pauses;
    }
    if (pauses_so_far == 0 && pause_sums)
      return model::Pauses{.total = pause_sums, .bound = bound, .max = longest_in_sums};
    const bool none = pauses_so_far > 0 || (facts.would_show_pauses && lines.empty() && tables.empty()) ||
                      !model::traits_of(facts.subject.collector).collects;
    return none ? std::optional{model::Pauses::of(pause_times, bound)} : std::nullopt;
  }

  std::vector<model::Trigger> sorted_triggers() const {
    std::vector<model::Trigger> list;
    list.reserve(triggers.size());
    for (const auto& [name, count] : triggers) list.push_back({*name, count});
    model::sort_triggers(list);
    return list;
  }

  Placing place(Stamp end, WallTime duration, const std::optional<model::Focus>& focus) {
    Placing placing{clock.position(end), clock.admit(end, duration), clock.start_of(end, duration)};
    if (focus) placing.from_focus = distance(*focus, placing.start, duration).value_or(WallTime::from_ns(INT64_MAX));
    return placing;
  }

  model::Motive motive_of(model::Name trigger) { return stops.meanings.of(trigger).motive; }

  void note_detail(std::span<const model::PhaseRow> rows) {
    for (const model::PhaseRow& row : rows) {
      shows_workers |= row.workers.has_value();
      shows_parts |= row.depth > 0 && row.kind == Kind::pause;
    }
  }

  RunClock clock;
  bool shows_workers = false;  ///< Outside the window.
  bool shows_parts = false;
  WallTime paused_outside;  ///< By the pauses that cross an edge of the window.
  core::Distribution pause_times;
  std::optional<CpuTime> pause_cpu = CpuTime{};
  std::optional<WallTime> pause_sums;
  std::optional<WallTime> longest_in_sums;
  std::int64_t pauses_so_far = 0;  ///< Outside the window too.
  PauseMarks marks;
  PauseMarks collection_marks;
  LandmarkMatches landmark_matches;
  RecordedRun::NearEdge near_edge;
  std::optional<model::OutOfMemory> logged_failure;
  StopList stops;
  StallFigures stalls;
  PhaseTree lines;
  PhaseTree tables;
  std::unordered_map<model::Name, std::int64_t> triggers;
  HeapFigures heap;
  PoolWatch pools;
  TimelineBuilder timeline;
  MemoryHistory memory;
  TrendWatch trends;
  bool tracks_stops;
  StopTrackBuilder track;
};

RunBuilder::RunBuilder(const Setting& setting, OnEnd on_end)
    : query_{setting.query},
      landmarks_{setting.landmarks},
      on_end_{std::move(on_end)},
      open_{std::make_unique<Open>(query_, setting.origin)} {
  if (query_.rows) rows_.emplace(*query_.rows);
}

RunBuilder::~RunBuilder() = default;

std::optional<WallTime> RunBuilder::trace_position(Stamp stamp) const {
  return query_.tracer ? place_in_trace(open_->clock, stamp) : std::nullopt;
}

model::RunTracer& RunBuilder::tracer() {
  if (!tracer_) tracer_ = query_.tracer->begin_run();
  return *tracer_;
}

CollectionRows::When RunBuilder::when(Stamp end) const {
  return {{end.uptime, open_->clock.start_of(end, WallTime{}).epoch}, open_->clock.position(end)};
}

bool RunBuilder::covers(Stamp moment) const {
  return open_->clock.in_window(moment);
}

void RunBuilder::on_runtime(model::Runtime runtime) {
  open_->stops.meanings.use(runtimes::runtime_of(runtime));
  memory_watch_ = runtimes::runtime_of(runtime).watch_memory();
}

void RunBuilder::on_time(Stamp now) {
  if (const auto gap = open_->clock.on_time(now)) open_->timeline.add_gap(*gap);
  if (const auto moment = open_->tracked(now, {})) open_->track.on_time(moment->to);
}

void RunBuilder::on_gap() {
  open_->clock.on_gap();
  open_->track.on_gap();
  on_collections_missing();
}

void RunBuilder::on_collections_missing() {
  open_->trends.interrupt();
  open_->heap.interrupt();
}

void RunBuilder::on_clock_step(WallTime step) {
  open_->clock.on_step(step);
}

void RunBuilder::on_pause(const model::PauseEvent& pause) {
  ++open_->pauses_so_far;
  open_->marks.add(pause);
  if (landmarks_) {
    landmarks_->look_at(pause, open_->landmark_matches);
    landmarks_->look_at(pause.end, pause.duration, open_->pauses_so_far, open_->landmark_matches);
  }
  const Placing place = open_->place(pause.end, pause.duration, query_.focus);
  open_->stops.add_pause(pause, place);
  if (!place.in_window) {
    if (open_->clock.is_near_an_edge(pause.end)) ++open_->near_edge.pauses;
    return;
  }
  const auto end = place.end;
  open_->paused_outside += pause.duration - *place.in_window;
  open_->pause_times.add(pause.duration.ns());
  open_->pause_cpu =
      sum(open_->pause_cpu, pause.cpu ? std::optional{pause.cpu->user + pause.cpu->system} : std::nullopt);
  open_->timeline.add_pause(end, pause.duration);
  if (const auto period = open_->tracked(pause.end, pause.duration)) open_->track.add_pause(*period);
  open_->trends.add(pause, open_->motive_of(pause.trigger), open_->stops.meanings.of(pause.name).starts_cycle, end);
  memory_watch_->add(pause, end);
  if (rows_) rows_->add(pause, when(pause.end));
}

void RunBuilder::on_pause_sum(Stamp end, WallTime sum, WallTime longest) {
  if (!open_->clock.in_window(end)) return;
  open_->pause_sums = open_->pause_sums.value_or(WallTime{}) + sum;
  open_->longest_in_sums = std::max(open_->longest_in_sums, std::optional{longest});
}

void RunBuilder::on_stop(const model::StopEvent& stop) {
  const Placing place = open_->place(stop.end, stop.stopped, query_.focus);
  open_->stops.add_safepoint(stop, place);
  if (!place.in_window) {
    if (open_->clock.is_near_an_edge(stop.end)) ++open_->near_edge.safepoints;
    return;
  }
  memory_watch_->add_safepoint(stop.stopped);
  open_->timeline.add_safepoint(place.end, stop.stopped);
  if (const auto period = open_->tracked(stop.end, stop.stopped)) open_->track.add_safepoint(*period);
  if (const auto at = trace_position(stop.end)) tracer().on_stop(*at, stop);
}

void RunBuilder::on_stall(Stamp end, WallTime duration) {
  const auto part = open_->clock.part_in_window(end, duration);
  if (!part) return;
  open_->timeline.add_stall(open_->clock.position(end), duration);
  if (const auto period = open_->tracked(end, duration)) open_->track.add_stall(*period);
  if (const auto at = trace_position(end)) tracer().on_stall(*at, duration);
  open_->stalls.add(open_->clock.position(end), duration, *part);
}

void RunBuilder::on_memory(Stamp now, const model::Memory& reading) {
  if (const auto at = open_->clock.position(now); at && open_->clock.in_window(now)) open_->memory.add(*at, reading);
}

void RunBuilder::on_pacing(Stamp end, WorkerTime delay) {
  if (open_->clock.in_window(end)) open_->stalls.add_pacing(delay);
}

void RunBuilder::on_phases(const model::PhasesEvent& phases) {
  using enum model::RowSource;
  if (const auto rows = landmarks_ ? phases.from_root() : phases.rows.first(0);
      !rows.empty() && rows[0].kind == Kind::concurrent && phases.source == lines)
    landmarks_->look_at(phases.end, rows[0].net.value_or(WallTime{}), open_->pauses_so_far, open_->landmark_matches);
  const auto tree = phases.from_root();
  const bool has_own_stamp = !tree.empty() && phases.source == lines;
  if (!open_->clock.part_in_window(phases.end, has_own_stamp ? tree[0].net.value_or(WallTime{}) : WallTime{})) {
    open_->note_detail(phases.rows);
    if (!tree.empty() && tree[0].kind == Kind::pause && phases.source != sums) open_->stops.add_phases(phases, {});
    return;
  }
  if (phases.source != spans) (phases.source == tables ? open_->tables : open_->lines).add(phases.rows);
  if (phases.source == sums) return;
  if (rows_) rows_->add(phases, when(phases.end));
  if (!tree.empty() && tree[0].kind == Kind::concurrent && open_->stops.meanings.of(tree[0].name).sweeps_old)
    open_->trends.add_sweep(open_->clock.position(phases.end));
  open_->stops.add_phases(phases, open_->clock.position(phases.end));
  if (const auto at = trace_position(phases.end)) tracer().on_phases(*at, phases);
}

bool RunBuilder::wants_each_worker(std::int64_t gc_id) const {
  return query_.tracer != nullptr || open_->stops.may_keep(gc_id);
}

void RunBuilder::on_collection(Stamp end, model::Name cause) {
  if (!open_->clock.in_window(end)) return;
  ++open_->triggers[cause];
  open_->trends.add_collection(open_->motive_of(cause));
}

void RunBuilder::on_heap(const model::HeapEvent& heap) {
  if (heap.collects && heap.gc_id) open_->collection_marks.add({.end = heap.end, .gc_id = heap.gc_id});
  if (!open_->clock.in_window(heap.end)) return;
  memory_watch_->add(heap);
  const auto end = open_->clock.position(heap.end);
  const auto allocated = open_->heap.add(heap, end);
  const PoolWatch::Pools pools = open_->pools.add(heap);
  open_->timeline.add_heap(end, heap, pools, allocated);
  open_->trends.add(heap, open_->motive_of(heap.trigger), pools, end);
  if (rows_) rows_->add(heap, pools, when(heap.end));
  if (const auto at = trace_position(heap.end)) tracer().on_heap(*at, heap);
}

void RunBuilder::on_flow(Stamp end, model::Flow flow, std::int64_t bytes) {
  if (!open_->clock.in_window(end)) return;
  open_->heap.add(flow, bytes);
  if (flow != model::Flow::reclaimed) open_->timeline.add_promoted(bytes);
}

void RunBuilder::on_out_of_memory(Stamp now, model::MemoryArea area) {
  if (open_->clock.in_window(now))
    fill(open_->logged_failure, {{area, model::OutOfMemory::Evidence::logged, open_->clock.position(now)}});
}

void RunBuilder::on_run_end(model::RunFacts facts) {
  if (!facts.has_gc_data) return;
  if (open_->clock.misses_window()) return on_end_(std::nullopt);
  RecordedRun recorded = snapshot(std::move(facts));
  if (query_.tracer)
    recorded.run.trace = tracer().on_run_end(recorded.run, open_->clock.start() + open_->clock.uptime_at_origin());
  if (rows_) recorded.run.rows = rows_->finish();
  on_end_(std::move(recorded));
}

RecordedRun RunBuilder::snapshot(model::RunFacts facts) const {
  // Finishing settles what still waits for later events, so it works on a copy.
  const auto open = std::make_unique<Open>(*open_);
  const auto collector = facts.subject.collector;
  if (const auto traits = model::traits_of(collector); collector && !traits.has_modes())
    facts.subject.generational = traits.collects && traits.has_generations;
  facts.has_times = open->clock.wall().has_value();
  facts.shows_workers = open->shows_workers;
  facts.shows_parts = open->shows_parts;
  const bool is_recording = facts.is_recording;
  facts.subject.has_legacy_log = facts.legacy_log;
  model::MeasuredRun run{{.subject = facts.subject,
                          .sources = facts.sources,
                          .start_time = open->clock.start_time(),
                          .wall = open->clock.wall(),
                          .cpus = facts.cpus,
                          .cpu = query_.window.is_all() || facts.polled ? facts.cpu : std::nullopt,
                          .pauses = open->pauses_for(facts),
                          .stalls = open->stalls.finish(facts),
                          .triggers = open->sorted_triggers(),
                          .heap = open->heap.finish(sizes_span_whole_cycles(facts)),
                          .phases = (open->tables.empty() ? open->lines : open->tables).phases(),
                          .warnings = facts.warnings,
                          .window_start = open->clock.window_start(),
                          .settings = facts.settings,
                          .samples = std::move(facts.samples),
                          .cycle_kinds = std::move(facts.cycle_kinds)}};
  const WallTime shift = WallTime{} - open->clock.start();
  open->timeline.finish(run, shift);
  open->memory.finish(run, shift);
  if (query_.window.is_all()) add_histograms(std::move(facts.histograms), run);
  run.evidence.has_its_start = facts.has_its_start && !run.window_start;
  run.evidence.trends = open->trends.finish(shift);
  run.evidence.trends.code_cache_filled = facts.code_cache_filled;
  if (run.heap) {
    open->pools.finish(*run.heap);
    run.heap->live = std::min(open->trends.live_set(), std::optional{run.heap->after_max});
  }
  run.out_of_memory = first_sign(stronger(open->logged_failure, memory_watch_->first_sign(run)), facts, shift);
  run.fingerprint = open->clock.fingerprint();
  run.track = open->finish_track(!is_recording && !facts.polled && !query_.window.to);
  // A log with dates alone has its first line soon after the start.
  const bool start_is_guessed = !run.fingerprint.jvm_start && facts.has_its_start && query_.window.is_all();
  if (start_is_guessed) run.fingerprint.jvm_start = run.start_time;
  if (!open->stops.finish(run, shift)) run.warnings.push_back(safepoints_incomplete_note());
  // Positions in a live JVM's log are moved once more, when it is joined to the samples.
  for (model::Stop& stop : run.worst_stops) {
    if (open->clock.origin_is_given()) stop.at.reset();
  }
  settle_figures(facts, run);
  return {.run = std::move(run),
          .from = is_recording ? RecordedRun::From::recording : RecordedRun::From::log,
          .has_its_start = facts.has_its_start,
          .lost_events = facts.lost_events,
          .start_is_rough = is_recording || start_is_guessed,
          .marks = std::move(open->marks),
          .collection_marks = std::move(open->collection_marks),
          .landmark_matches = std::move(open->landmark_matches),
          .near_edge = open->near_edge,
          .last_stamp = open->clock.end()};
}

}  // namespace gcmeter::analysis
