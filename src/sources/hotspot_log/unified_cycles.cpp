#include "sources/hotspot_log/unified_cycles.hpp"

#include <algorithm>

#include "model/sums.hpp"
#include "runtimes/hotspot/triggers.hpp"
#include "sources/hotspot_log/titles.hpp"

namespace gcmeter::sources::hotspot_log {
namespace {

using model::Collector;

constexpr std::size_t most_starts = 64;

/// Removes " 34.608ms", " 0.287s" or " 1.2 ms" from the end.
std::optional<WallTime> take_duration(std::string_view& text) {
  std::string_view rest = text;
  if (!take_back(rest, "s")) return std::nullopt;
  const std::int64_t unit = take_back(rest, "m") ? millisecond : second;
  take_back(rest, " ");
  const auto ns = take_number_back(rest, unit);
  if (!ns || !take_back(rest, " ")) return std::nullopt;
  text = trim_end(rest);
  return WallTime::from_ns(*ns);
}

/// Other tags have sentences that end in a time.
bool may_time_phases(std::string_view tags) {
  return tags.empty() || tags == "gc" || tags.starts_with("gc,phases") || tags == "gc,marking" ||
         tags == "gc,classhisto";
}

WallTime time_between(const model::Stamp& earlier, const model::Stamp& later) {
  if (earlier.uptime && later.uptime)
    return WallTime::from_ns(std::max<std::int64_t>(*later.uptime - *earlier.uptime, 0));
  return WallTime::from_ns(earlier.epoch && later.epoch ? std::max<std::int64_t>(*later.epoch - *earlier.epoch, 0) : 0);
}

bool is_young_kind(std::string_view note) {
  return note == "Normal" || note == "Mixed" || note == "Prepare Mixed" || note == "Concurrent Start" ||
         note == "Concurrent End";
}

/// ZGC up to 21 names the thread after each of its sub-phases, some of which are called "Pause" too.
bool names_a_thread(std::string_view title) {
  const std::string_view note = take_note(title);
  return note == "VM Thread" || contains(note, "Worker#") || note.starts_with("ZDriver") || note.starts_with("XDriver");
}

bool is_zgc_collection(std::string_view text) {
  return text.starts_with("Garbage Collection (") || text.starts_with("Minor Collection (") ||
         text.starts_with("Major Collection (");
}

/// Serial and CMS up to JDK 12 may go on to a full collection inside a young one, and CMS may scavenge inside a remark.
bool is_nested(const model::PauseEvent& inner, const model::PauseEvent& outer) {
  if (inner.duration > outer.duration) return false;
  if (*outer.name == "Pause Remark") return inner.trigger != nullptr && *inner.trigger == "CMS Final Remark";
  return *outer.name == "Pause Young" && *inner.name == "Pause Full" && inner.gc_id == outer.gc_id.value_or(0) + 1;
}

}  // namespace

void UnifiedCycles::Open::clear_rows() {
  rows.clear();
  indented.clear();
  starts.clear();
  announced = work_ended = {};
  logging = {};
}

UnifiedCycles::Open& UnifiedCycles::open(std::int64_t gc_id) {
  auto* found = std::ranges::find(open_, gc_id, &Open::gc_id);
  if (found == open_.end()) {
    // A concurrent cycle is quiet while many young collections pass.
    found = std::ranges::min_element(
        open_, {}, [](const Open& each) { return std::pair{each.concurrent_cycle != nullptr, each.last_used}; });
    found->clear_rows();
    found->gc_id = gc_id;
    found->concurrent_cycle = found->trigger = found->failure = nullptr;
    found->workers = std::nullopt;
  }
  found->last_used = ++uses_;
  return *found;
}

model::Name UnifiedCycles::generation_of(const UnifiedLine& line) {
  if (line.generation == 0) return nullptr;
  run_.facts.subject.generational = true;
  return run_.names.intern(line.generation == 'O' ? "Old Generation" : "Young Generation");
}

void UnifiedCycles::on_pause(const UnifiedLine& line, const Timed& timed, Open& cycle) {
  std::string_view name = without_notes(timed.title);
  PauseRecord pause{.heap = timed.heap};
  if (const auto& old = run_.memory.so_far()[model::Pool::old]) pause.promoted = old->after - old->before;
  WallTime untimed = timed.duration.value_or(WallTime{});
  for (const model::PhaseRow& row : cycle.rows) {
    if (row.depth == 0 && row.net && *row.name != "Other") untimed = untimed - *row.net;
  }
  const WallTime logging = std::min(cycle.logging + time_between(cycle.work_ended, line.stamp), untimed);
  const bool has_cause =
      name == "Pause Young" || name == "Pause Full" || name == "Pause Mixed" || name == "Pause Initial Mark";
  std::string_view notes = timed.title;
  std::string_view cause = take_note(notes);
  if (has_cause && is_young_kind(cause)) {
    name = timed.title.substr(0, timed.title.size() - notes.size());
    cause = take_note(notes);
  }
  pause.event = {line.stamp,          timed.duration.value_or(WallTime{}),
                 line.gc_id,          run_.names.intern(name),
                 generation_of(line), has_cause && !cause.empty() ? run_.names.intern(cause) : nullptr};
  if (!timed.heap && timed.title.ends_with("M)")) run_.detail_not_understood();
  pause.cycle_trigger = cycle.trigger;
  pause.event.failure = std::exchange(cycle.failure, nullptr);
  if (contains(notes, "(Evacuation Failure")) pause.event.failure = run_.names.intern("evacuation failure");
  if (contains(notes, "(Evacuation Failure: Pinned)")) pause.event.failure = run_.names.intern(model::pinned_failure);
  if (logging > WallTime{}) pause.event.logging = logging;
  pause.collects = pause.event.trigger != nullptr || name == "Pause Full" || name.starts_with("Pause Degenerated");
  // Only in a young pause does the old generation grow by what is promoted.
  if (!name.starts_with("Pause Young") || name.ends_with("(Mixed)")) pause.promoted.reset();
  if (pause.event.trigger) run_.collector.consider(cause);
  run_.collector.consider(name);
  if (cause == "Young" || cause == "Old" || cause == "Global") run_.facts.subject.generational = true;

  pause.rows.reserve(cycle.rows.size() + 2);
  pause.rows = cycle.rows;
  cycle.clear_rows();
  if (const PauseRecord* held = run_.held_pause(); held && is_nested(held->event, pause.event)) {
    const Rows nested = run_.take_nested_pause();
    pause.rows.insert(pause.rows.end(), nested.begin(), nested.end());
    pause.promoted.reset();
    pause.event.is_full = name == "Pause Young";
  }
  run_.hold_pause(std::move(pause));
}

void UnifiedCycles::on_concurrent(const UnifiedLine& line, const Timed& timed, Open& cycle) {
  const std::string_view name = without_notes(timed.title);
  run_.collector.consider(name);
  run_.has_events = true;
  Rows& rows = cycle.rows;
  run_.check_room(rows);
  if (run_.has_scrambled_rows) rows.clear();
  const model::Name interned = run_.names.intern(name);
  adopt(rows, 0, {.name = interned, .kind = Kind::concurrent, .net = timed.duration});
  const auto put_under = [&](model::Name parent) {
    if (parent && parent != interned) adopt(rows, 0, {.name = parent, .kind = Kind::concurrent});
  };
  if (run_.collector.get() == Collector::g1 &&
      (name == "Concurrent Mark From Roots" || name == "Concurrent Preclean")) {
    put_under(run_.names.intern("Concurrent Mark"));
  }
  put_under(line.generation != 0 ? generation_of(line) : cycle.concurrent_cycle);
  if (interned == cycle.concurrent_cycle) cycle.concurrent_cycle = nullptr;
  run_.sink.on_phases({line.stamp, rows, model::RowSource::lines, line.gc_id});
  cycle.clear_rows();

  if (const auto& heap = timed.heap; heap && line.generation == 0) {
    run_.release_pause();
    const bool collects = name == "Concurrent cleanup";
    run_.on_heap({.end = line.stamp,
                  .before = heap->before,
                  .after = heap->after,
                  .capacity = heap->capacity,
                  .gc_id = line.gc_id,
                  .collects = collects,
                  .whole = collects && !contains(timed.title, "(Young)")});
  }
}

// Major Collection (Warmup) 28M(11%)->114M(45%) 0.287s
void UnifiedCycles::on_zgc_collection(const UnifiedLine& line, const Timed& timed, Open& cycle) {
  run_.collector.settle(Collector::zgc);
  run_.facts.subject.generational = !timed.title.starts_with("Garbage");
  std::string_view notes = timed.title;
  cycle.trigger = run_.names.intern(take_note(notes));
  if (!timed.heap) return timed.title.ends_with("%)") ? run_.not_understood() : void();
  run_.has_events = true;
  run_.facts.would_show_stalls = true;
  run_.facts.would_show_pauses = false;
  run_.sink.on_collection(line.stamp, cycle.trigger);
  run_.on_heap({.end = line.stamp,
                .before = timed.heap->before,
                .after = timed.heap->after,
                .gc_id = line.gc_id,
                .whole = !timed.title.starts_with("Minor"),
                .trigger = cycle.trigger});
  if (!timed.duration) return;
  const model::PhaseRow row{
      .name = run_.names.intern(without_notes(timed.title)), .kind = Kind::concurrent, .net = timed.duration};
  run_.sink.on_phases({line.stamp, {&row, 1}, model::RowSource::lines, line.gc_id, cycle.trigger});
}

void UnifiedCycles::on_sub_phase(std::string_view title, WallTime duration, Open& cycle) {
  if (!is_phase_name(title) || cycle.rows.size() >= most_rows) return;
  cycle.work_ended = {};
  std::size_t first_child = cycle.rows.size();
  const std::size_t hash = std::hash<std::string_view>{}(title);
  for (std::size_t i = cycle.starts.size(); i-- > 0;) {
    if (cycle.starts[i].first != hash) continue;
    first_child = cycle.starts[i].second;
    cycle.starts.resize(i);
    break;
  }
  adopt(cycle.rows, first_child, {.name = run_.names.intern(title), .net = duration});
  cycle.indented.clear();
}

// Concurrent Mark Try Terminate (ZWorker#0) 5.816ms
void UnifiedCycles::on_thread_row(std::string_view name, WallTime duration, Open& cycle) {
  const model::Name interned = run_.names.intern(name);
  auto row = std::ranges::find(cycle.rows, interned, &model::PhaseRow::name);
  if (row == cycle.rows.end() && cycle.rows.size() < most_rows) {
    // They nest in ways that the log does not show.
    row = cycle.rows.insert(row, {.name = interned, .workers = core::WorkerRound{}, .role = core::PartRole::detail});
  }
  if (row == cycle.rows.end()) return;
  if (auto& workers = row->workers) workers->add({duration});
}

// Live:  -  70M (55%)  70M (55%)  70M (55%)  -  -
void UnifiedCycles::on_live_bytes(const UnifiedLine& line) {
  std::string_view text = line.text.substr(std::min(line.text.size(), line.text.find_first_of("0123456789")));
  const auto live = take_size(text);
  // A major collection counts its young generation first.
  if (line.generation == 'Y') young_live_ = live;
  if (line.generation == 'O') run_.memory.set_live(sum(live, young_live_));
  if (line.generation == 0) run_.memory.set_live(live);
}

bool UnifiedCycles::on_sizes(const UnifiedLine& line, Open& cycle) {
  std::string_view text = line.text;
  if (text.starts_with("Live: ")) {
    on_live_bytes(line);
  } else if (run_.memory.add(text, run_.facts.settings.region)) {
    const bool sums_up = text.starts_with("Metaspace: ") || text.starts_with("PSYoungGen: ");
    if (!cycle.work_ended && cycle.announced && sums_up) cycle.work_ended = line.stamp;
  } else if (text.starts_with("Max Capacity: ")) {
    if (!run_.facts.settings.max_heap) add_setting(text.substr(0, text.find('(')), run_.facts.settings);
  } else if (text.starts_with("Capacity: ")) {
    // On JDK 11, only a heap that has grown to its limit shows it.
    text = text.substr(0, text.find(" (100%)"));
    if (text != line.text && !run_.facts.settings.max_heap)
      add_setting(std::string{"Max Capacity:"}.append(text.substr(text.rfind(' '))), run_.facts.settings);
  } else if (text.starts_with("Reclaimed: ") || text.starts_with("Promoted: ")) {
    // Reclaimed:  -  -  0M (0%)  4M (2%)
    text = trim_end(text.substr(0, text.rfind('(')));
    text.remove_prefix(text.rfind(' ') + 1);
    const auto flow = line.text.starts_with('R') ? model::Flow::reclaimed : model::Flow::promoted_by_next;
    if (const auto bytes = take_size(text)) run_.sink.on_flow(line.stamp, flow, *bytes);
  } else {
    return false;
  }
  return true;
}

bool UnifiedCycles::on_circumstances(const UnifiedLine& line, Open& cycle) {
  std::string_view text = line.text;
  if (text.starts_with("User=")) {
    // User=0.02s Sys=0.00s Real=0.01s
    PauseRecord* held = run_.held_pause();
    if (held && held->event.gc_id == line.gc_id) {
      const WallTime late = time_between(held->event.end, line.stamp);
      if (late > WallTime{}) held->event.logging = held->event.logging.value_or(WallTime{}) + late;
      // Stamps are in whole milliseconds, and one that happens to tick between two lines shows nothing.
      if (late.ns() > millisecond) held->event.overrun = late;
      run_.on_cpu_times(text, "User=", "Sys=", "Real=", std::exchange(cycle.workers, std::nullopt));
    }
  } else if (text.ends_with(" for evacuation") && take(text, "Using ")) {
    // Using 4 workers of 4 for evacuation
    cycle.workers = take_number(text);
    if (const auto all = number_after(text, " of"); all < 100'000) fill(run_.facts.settings.parallel_workers, all);
    cycle.logging += time_between(cycle.announced, line.stamp);
  } else if (text == "To-space exhausted") {
    cycle.failure = run_.names.intern("evacuation failure");
  } else if (text == "Promotion failed") {
    cycle.failure = run_.names.intern("promotion failure");
  } else if (text == "Concurrent mode failure") {
    cycle.failure = run_.names.intern("concurrent mode failure");
  } else {
    return false;
  }
  return true;
}

void UnifiedCycles::on_untimed(const UnifiedLine& line, Open& cycle) {
  const std::string_view text = line.text;
  if (line.indent == 0) run_.collector.consider(text);
  if (on_sizes(line, cycle) || on_circumstances(line, cycle)) return;
  if (text.starts_with("Pause ")) {
    // The line that announces a pause has no figures.
    if (contains(text, "->") || is_digit(text.back()) || text.back() == '.' || text.ends_with('m'))
      return run_.not_understood();
    cycle.clear_rows();
    if (text.starts_with("Pause Young")) cycle.announced = line.stamp;
  } else if (text == "Concurrent Cycle" || text == "Concurrent Mark Cycle" || text == "Concurrent Undo Cycle") {
    cycle.concurrent_cycle = run_.names.intern(text);
  } else if ((line.tags.empty() || line.tags.ends_with(",start")) && line.indent == 0 &&
             cycle.starts.size() < most_starts) {
    cycle.starts.emplace_back(std::hash<std::string_view>{}(text), cycle.rows.size());
    cycle.indented.clear();
  }
}

void UnifiedCycles::add(const UnifiedLine& line) {
  if (line.text.empty()) return;
  Open& cycle = open(line.gc_id.value_or(0));
  const bool phases = may_time_phases(line.tags);
  if (!cycle.work_ended && line.text.starts_with("Pre Evacuate")) cycle.work_ended = line.stamp;
  if (phases && (line.indent >= 2 || line.text.starts_with("Reference Processing:")) &&
      cycle.indented.add(line.text, line.indent, run_.names, cycle.rows)) {
    return;
  }

  Timed timed{.title = line.text, .heap = {}, .duration = {}};
  timed.duration = phases ? take_duration(timed.title) : std::nullopt;
  const bool zgc_collection = is_zgc_collection(line.text);
  if (!timed.duration && !zgc_collection) return on_untimed(line, cycle);
  timed.heap = find_change(timed.title);
  if (timed.heap) timed.title = trim_end(timed.title.substr(0, timed.heap->at));
  if (zgc_collection) return on_zgc_collection(line, timed, cycle);

  const WallTime duration = timed.duration.value_or(WallTime{});
  const std::string_view name = without_notes(timed.title);
  if (!is_phase_name(name)) {
    if (name.starts_with("Pause ")) run_.not_understood();
  } else if (names_a_thread(timed.title)) {
    on_thread_row(name, duration, cycle);
  } else if (name.starts_with("Pause ") && !name.starts_with("Pause Mark Try")) {
    on_pause(line, timed, cycle);
  } else if (line.generation != 0 || run_.collector.get() == Collector::zgc) {
    const bool main = runtimes::hotspot::is_main_zgc_phase(name) || name.ends_with(" Generation");
    main ? on_concurrent(line, timed, cycle) : on_sub_phase(timed.title, duration, cycle);
  } else if (name.starts_with("Concurrent ") || name.starts_with("Coalescing ") || name == "Rendezvous roots") {
    on_concurrent(line, timed, cycle);
  } else {
    on_sub_phase(timed.title, duration, cycle);
  }
}

}  // namespace gcmeter::sources::hotspot_log
