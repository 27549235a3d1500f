#include "sources/hotspot_log/log_run.hpp"

#include <algorithm>

#include "core/parse.hpp"
#include "model/common_notes.hpp"
#include "runtimes/hotspot/triggers.hpp"

namespace gcmeter::sources::hotspot_log {
namespace {

const model::NoteKind lines_not_understood_note{
    "lines_not_understood",
    "Lines that look like GC output could not be read. The note gives the place of the first. Check that the file is "
    "whole, and report that line if it is.",
    "{count} {noun} like GC output could not be understood, the first at {place}. A line that is cut off, or mixed "
    "with other output, looks so.",
    {.concerns_a_gate = true}};
const model::NoteKind file_missing_note{"file_missing",
                                        "A file from the middle of a rotated set is missing. Add that file.",
                                        "Collections {first} to {last} are in none of the files: one is missing before "
                                        "{file}. Wall time leaves the gap out.",
                                        {.concerns_a_gate = true}};
const model::NoteKind clock_set_note{
    "clock_set", "The system's clock was set while the JVM ran. Go by uptimes near that moment.",
    "The system's clock was set {direction} by {step_ns} during this run. Lengths of time come from the JVM's uptime, "
    "and dates are as the log has them."};
const model::NoteKind time_unknown_note{
    "time_unknown",
    "The time between two lines is unknown, because they share no steady clock. Log with the `uptime` decorator.",
    "Wall time lacks a stretch of unknown length, because the log's decorators "
    "changed or its dates went back. With the "
    "uptime decorator throughout, it would be known.",
    {.concerns_a_gate = true}};
const model::NoteKind rows_left_out_note{
    "rows_left_out", "Some of the phases in the log could not be used. Take the phases as incomplete.", ""};

}  // namespace

void adopt(Rows& rows, std::size_t first, const model::PhaseRow& parent) {
  const auto children = rows.begin() + static_cast<std::ptrdiff_t>(std::min(first, rows.size()));
  // Reference processing is timed twice over, under the same name.
  const bool repeats = children != rows.end() && children->name == parent.name && !children->workers;
  for (auto row = children; row != rows.end(); ++row) {
    row->depth = repeats ? std::max<std::size_t>(1, row->depth) : row->depth + 1;
    row->kind = parent.kind;
  }
  if (repeats) {
    *children = parent;
  } else {
    rows.insert(children, parent);
  }
}

void LogRun::note_line(const model::Stamp& stamp, bool may_be_first) {
  ++lines_noted;
  if (!stamp || (stamp.uptime == now.uptime && stamp.epoch == now.epoch)) return;
  if (const WallTime step = clock_.step_at(stamp); step != WallTime{}) note_step(step, stamp.uptime.has_value());
  // JDK 8's header has no stamp, and is also at the top of a file from the middle of a run.
  if (!now && facts.legacy_log && stamp.uptime > 120 * second) announced = false;
  // A log that has its first lines covers the time before them too.
  if (!now && stamp.uptime && ((may_be_first && *stamp.uptime < second) || (announced && facts.legacy_log))) {
    sink.on_time(stamp.plus(WallTime::from_ns(-*stamp.uptime)));
  }
  now = {std::max(now.uptime, stamp.uptime), std::max(now.epoch, stamp.epoch)};
  sink.on_time(stamp);
}

void LogRun::note_unified_line(model::Stamp& stamp, bool may_be_first) {
  if (stamp.uptime != last_raw_.uptime || stamp.epoch != last_raw_.epoch) {
    last_raw_ = stamp;
    if (const WallTime step = stamp.uptime ? WallTime{} : clock_.step_at(stamp); step != WallTime{})
      note_step(step, false);
    last_completed_ = clock_.completed(stamp, now);
  }
  if (!stamp.uptime && last_completed_.uptime) stamp.uptime = last_completed_.uptime;
  if (!stamp.epoch && last_completed_.epoch) stamp.epoch = last_completed_.epoch;
  note_line(stamp, may_be_first);
}

void LogRun::note_step(WallTime step, bool has_uptime) {
  if (facts.has_several_writers) return;
  release_pause();
  sink.on_clock_step(step);
  if (now.epoch) *now.epoch += step.ns();
  if (has_uptime && std::abs(step.ns()) >= std::max(second, std::abs(largest_step_.ns()))) largest_step_ = step;
}

void LogRun::note_announcement() {
  announced = true;
  ids_.go_on_from(0);
  clock_.note_announcement(now);
}

void LogRun::detail_not_understood() {
  if (unread_lines_++ == 0) first_unread_ = fmt::format("{}:{}", core::base_name(place.file), place.line);
}

void LogRun::not_understood() {
  detail_not_understood();
  unread_since_pause_ = has_events;
}

void LogRun::note_dropped_messages(std::int64_t count) {
  constexpr std::int64_t most = std::int64_t{1} << 40;
  dropped_messages_ = std::min(dropped_messages_ + std::min(count, most), most);
  facts.lost_events = true;
}

void LogRun::note_seam(std::int64_t next_id, std::string_view file) {
  if (!last_gc_id || next_id <= *last_gc_id + 2) return;
  release_pause();
  sink.on_gap();
  ids_.go_on_from(next_id);
  facts.lost_events = true;
  constexpr std::size_t most_notes = 10;
  if (facts.warnings.size() >= most_notes) return;
  facts.warnings.push_back(file_missing_note(
      {{"first", last_gc_id.value_or(0) + 1}, {"last", next_id - 1}, {"file", std::string{core::base_name(file)}}}));
}

void LogRun::note_collection_id(std::int64_t id) {
  if (id == last_gc_id) return;
  ids_.add(id, place.file, place.line);
  last_gc_id = std::max(last_gc_id.value_or(id), id);
}

void LogRun::hold_pause(PauseRecord pause) {
  release_pause();
  has_events = true;
  // A record that is cut off at either end of a log is outside the time that the log covers.
  facts.lost_events |= unread_since_pause_;
  pause.event.failed_request = std::exchange(failed_request, std::nullopt);
  if (failure) pause.event.failure = std::exchange(failure, nullptr);
  if (pause.heap && pause.collects) pause.detail = memory.take();
  check_room(pause.rows);
  if (has_scrambled_rows) pause.rows.clear();
  held_ = std::move(pause);
}

void LogRun::release_pause() {
  if (!held_) return;
  model::PauseEvent& event = held_->event;
  const model::Name own_trigger = event.trigger;
  if (!own_trigger) event.trigger = held_->cycle_trigger ? held_->cycle_trigger : last_trigger;
  if (event.name->starts_with("Pause Degenerated")) event.failure = names.intern("degenerated cycle");
  if (*event.name == "Pause Full" && event.trigger && *event.trigger == "Handle Allocation Failure")
    event.failure = names.intern("fallback to a full collection");
  event.is_full |= event.name->starts_with("Pause Full") || event.name->starts_with("Full GC");
  const bool avoids_fulls = collector.get() == model::Collector::g1 || collector.get() == model::Collector::shenandoah;
  if (event.is_full && avoids_fulls && event.duration.ns() >= second && !event.failure && event.trigger &&
      runtimes::hotspot::is_for_the_heap(*event.trigger))
    event.failure = names.intern("fallback to a full collection");
  event.ends_marking = runtimes::hotspot::ends_a_marking(*event.name);
  sink.on_pause(event);
  Rows& rows = held_->rows;
  adopt(rows, 0, {.name = event.name, .net = event.duration});
  if (event.parent) {
    for (model::PhaseRow& row : rows) ++row.depth;
    rows.insert(rows.begin(), {.name = event.parent, .kind = Kind::concurrent});
  }
  sink.on_phases({event.end, rows, model::RowSource::lines, event.gc_id, event.trigger});
  if (own_trigger && held_->collects) sink.on_collection(event.end, own_trigger);
  const bool is_mixed =
      event.name->ends_with("(Mixed)") || event.name->ends_with("(mixed)") || *event.name == "Pause Mixed";
  const auto promoted = held_->promoted;
  if (const auto& heap = held_->heap)
    on_heap({.end = event.end,
             .before = heap->before,
             .after = heap->after,
             .capacity = heap->capacity,
             .gc_id = event.gc_id,
             .collects = held_->collects,
             .whole = event.is_full || is_mixed,
             .is_full = event.is_full,
             .is_mixed = is_mixed,
             .trigger = event.trigger,
             .paused = event.duration,
             .detail = &held_->detail});
  if (promoted) sink.on_flow(event.end, model::Flow::promoted, std::max<std::int64_t>(0, *promoted));
  // The next id is that of the concurrent cycle, which may be logged late.
  if (last_heap_id_ && event.name->ends_with("(Concurrent Start)")) ++*last_heap_id_;
  held_.reset();
}

void LogRun::on_heap(model::HeapEvent heap) {
  std::optional<model::CollectionDetail> detail;
  if (!heap.detail && heap.collects) heap.detail = &detail.emplace(memory.take());
  if (!heap.trigger) heap.trigger = last_trigger;
  if (heap.gc_id && last_heap_id_ && ids_.lacks_any_between(*last_heap_id_, *heap.gc_id)) sink.on_collections_missing();
  last_heap_id_ = std::max(last_heap_id_, heap.gc_id);
  sink.on_heap(heap);
}

void LogRun::on_stop(const model::StopEvent& stop) {
  release_pause();
  has_events = true;
  sink.on_stop(stop);
}

void LogRun::on_cpu_times(std::string_view text, std::string_view user, std::string_view system, std::string_view real,
                          std::optional<std::int64_t> workers) {
  const auto user_ns = number_after(text, user, second);
  const auto system_ns = number_after(text, system, second);
  const auto real_ns = number_after(text, real, second);
  if (!held_ || held_->event.cpu || !user_ns || !system_ns || !real_ns) return;
  const std::int64_t paused = held_->event.duration.ns();
  const std::int64_t rounding = (20 * millisecond) + (paused / 5);
  if (facts.legacy_log && *real_ns - paused > rounding) {
    // The pause's own timer leaves out the writing of its record, and `real` does not.
    held_->event.overrun = WallTime::from_ns(*real_ns - paused);
    if (*user_ns + *system_ns < *real_ns - paused) held_->event.logging = held_->event.overrun;
  } else if (std::abs(*real_ns - paused) > rounding) {
    return;
  }
  held_->event.cpu = {CpuTime::from_ns(*user_ns), CpuTime::from_ns(*system_ns), workers};
}

Rows LogRun::take_nested_pause() {
  if (!held_) return {};
  Rows rows = std::move(held_->rows);
  adopt(rows, 0, {.name = held_->event.name, .net = held_->event.duration});
  held_.reset();
  return rows;
}

void LogRun::on_stopped_line(std::string_view text, model::Stamp end, model::Name operation) {
  constexpr std::string_view label = "were stopped: ";
  std::string_view rest = text.substr(std::min(text.size(), text.find(label)));
  const auto stopped = take(rest, label) ? take_number(rest, second) : std::nullopt;
  if (!stopped || !rest.starts_with(" seconds")) return not_understood();
  const bool reach_is_whole = contains(rest.substr(1), " seconds");
  on_stop({end, WallTime::from_ns(*stopped),
           reach_is_whole ? as_time(number_after(rest, "took:", second)) : std::nullopt, operation});
}

void LogRun::add_notes() {
  if (unread_lines_ > 0) {
    facts.warnings.push_back(lines_not_understood_note({{"count", static_cast<std::int64_t>(unread_lines_)},
                                                        {"noun", unread_lines_ == 1 ? "line" : "lines"},
                                                        {"place", first_unread_}}));
  }
  if (facts.has_several_writers) return;
  if (dropped_messages_ > 0) {
    facts.warnings.push_back(model::notes::events_lost.worded(
        "The JVM dropped {dropped} of the log's messages, because the buffer of -Xlog:async was full. A larger "
        "-XX:AsyncLogBufferSize keeps them.",
        {{"dropped", dropped_messages_}}));
  }
  if (const CollectionIds::Gap* gap = ids_.first_gap(); gap && has_events) {
    facts.lost_events = true;
    facts.warnings.push_back(model::notes::events_lost.worded(
        "{missing} {noun} missing, from GC({first}) on, before {place}. The log may be an excerpt, or its disk was "
        "full. Rates come only from collections that follow one another.",
        {{"missing", ids_.missing()},
         {"noun", ids_.missing() == 1 ? "collection is" : "collections are"},
         {"first", gap->first},
         {"place", fmt::format("{}:{}", core::base_name(gap->file), gap->line)}}));
  }
  if (const std::int64_t step = largest_step_.ns(); step != 0)
    facts.warnings.push_back(
        clock_set_note({{"direction", step < 0 ? "back" : "forward"}, {"step_ns", std::abs(step)}}));
  if (clock_.has_lost_time()) facts.warnings.push_back(time_unknown_note());
  if (has_full_rows_) {
    facts.warnings.push_back(rows_left_out_note.worded(
        "A pause or cycle has more than {most} rows of phases, the limit. The others are left out.",
        {{"most", std::int64_t{most_rows}}}));
  }
  if (has_scrambled_rows) {
    facts.warnings.push_back(rows_left_out_note.worded(
        "The phases inside pauses are left out, because lines of the same millisecond are in no order. Export them in "
        "the order in which they were written."));
  }
}

void LogRun::finish() {
  release_pause();
  add_notes();
  facts.has_gc_data = has_events || facts.would_show_pauses || last_gc_id || facts.cpu;
  facts.has_its_start = announced;
  facts.subject.runtime = model::Runtime::hotspot;
  facts.subject.collector = collector.get();
  sink.on_run_end(std::move(facts));
}

}  // namespace gcmeter::sources::hotspot_log
