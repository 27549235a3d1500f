#include "sources/hotspot_log/log_run.hpp"

#include <algorithm>

#include "core/parse.hpp"
#include "model/common_notes.hpp"

namespace gcmeter::sources::hotspot_log {
namespace {

const model::NoteKind lines_not_understood_note{
    "lines_not_understood",
    "Lines that look like GC output could not be read. The note gives the place of the first.",
    "{count} {noun} like GC output could not be understood, the first at {place}. A line that is cut off, or mixed "
    "with other output, looks so.",
    {.concerns_a_gate = true}};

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

void LogRun::note_line(model::Stamp stamp, bool may_be_first) {
  ++lines_noted;
  if (noted_file_ != place.file.data()) {
    noted_file_ = place.file.data();  // NOLINT(bugprone-suspicious-stringview-data-usage): it is only compared.
    facts.sources.push_back(
        {model::SourceKind::gclog, std::string{core::base_name(place.file)}, std::nullopt, std::string{place.file}});
  }
  if (!stamp || (stamp.uptime == now.uptime && stamp.epoch == now.epoch)) return;
  // JDK 8's header has no stamp, and is also at the top of a file from the middle of a run.
  if (!now && facts.legacy_log && stamp.uptime > 120 * second) announced = false;
  // A log that has its first lines covers the time before them too.
  if (!now && stamp.uptime && ((may_be_first && *stamp.uptime < second) || (announced && facts.legacy_log))) {
    sink.on_time(stamp.plus(WallTime::from_ns(-*stamp.uptime)));
  }
  now = {std::max(now.uptime, stamp.uptime), std::max(now.epoch, stamp.epoch)};
  sink.on_time(stamp);
}

void LogRun::not_understood() {
  if (unread_lines_++ == 0) first_unread_ = fmt::format("{}:{}", core::base_name(place.file), place.line);
  unread_since_pause_ = has_events;
}

void LogRun::note_collection_id(std::int64_t id) {
  // A few collections in a row may log nothing at the level that was chosen.
  constexpr std::int64_t most_silent = 8;
  if (last_gc_id && id > *last_gc_id + most_silent && last_pause_end_ && !first_gap_ && !facts.lost_events)
    first_gap_ = fmt::format("Collections {} to {} are missing before {}:{}", *last_gc_id + 1, id - 1,
                             core::base_name(place.file), place.line);
  last_gc_id = std::max(last_gc_id.value_or(id), id);
}

void LogRun::hold_pause(PauseRecord pause) {
  release_pause();
  has_events = true;
  // A record that is cut off at either end of a log is outside the time that the log covers.
  facts.lost_events |= unread_since_pause_;
  pause.event.failed_request = std::exchange(failed_request, std::nullopt);
  if (pause.event.end.uptime) last_pause_end_ = pause.event.end.uptime;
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
  sink.on_pause(event);
  Rows& rows = held_->rows;
  adopt(rows, 0, {.name = event.name, .net = event.duration});
  if (event.parent) {
    for (model::PhaseRow& row : rows) ++row.depth;
    rows.insert(rows.begin(), {.name = event.parent, .kind = Kind::concurrent});
  }
  sink.on_phases({event.end, rows, model::RowSource::lines, event.gc_id, event.trigger});
  if (own_trigger && held_->collects) sink.on_collection(event.end, own_trigger);
  const bool whole = event.is_full || event.name->ends_with("(Mixed)") || event.name->ends_with("(mixed)") ||
                     event.name->ends_with("(Prepare Mixed)") || *event.name == "Pause Mixed";
  if (const auto& heap = held_->heap)
    sink.on_heap({.end = event.end,
                  .before = heap->before,
                  .after = heap->after,
                  .capacity = heap->capacity,
                  .gc_id = event.gc_id,
                  .collects = held_->collects,
                  .whole = whole});
  if (const auto& promoted = held_->promoted)
    sink.on_flow(event.end, model::Flow::promoted, std::max<std::int64_t>(0, *promoted));
  held_.reset();
}

void LogRun::on_cpu_times(std::string_view text, std::string_view user, std::string_view system, std::string_view real,
                          std::optional<std::int64_t> workers) {
  const auto user_ns = number_after(text, user, second);
  const auto system_ns = number_after(text, system, second);
  const auto real_ns = number_after(text, real, second);
  if (!held_ || held_->event.cpu || !user_ns || !system_ns || !real_ns) return;
  const std::int64_t paused = held_->event.duration.ns();
  if (std::abs(*real_ns - paused) > (20 * millisecond) + (paused / 5)) return;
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
  release_pause();
  has_events = true;
  sink.on_stop({end, WallTime::from_ns(*stopped),
                reach_is_whole ? as_time(number_after(rest, "took:", second)) : std::nullopt, operation});
}

bool LogRun::goes_back(model::Stamp stamp) const {
  if (!stamp.uptime || !now.uptime) return false;
  // A thread may be held up between stamping a line and writing it, but not for long.
  const std::int64_t back = *now.uptime - *stamp.uptime;
  return back > 10 * second || (back > 20 * millisecond && *stamp.uptime < *now.uptime / 4 && has_events);
}

bool LogRun::precedes_last_pause(model::Stamp end) const {
  return end.uptime && last_pause_end_ && *end.uptime + (2 * millisecond) < *last_pause_end_;
}

void LogRun::finish() {
  release_pause();
  if (unread_lines_ > 0) {
    facts.warnings.push_back(lines_not_understood_note({{"count", static_cast<std::int64_t>(unread_lines_)},
                                                        {"noun", unread_lines_ == 1 ? "line" : "lines"},
                                                        {"place", first_unread_}}));
  }
  if (first_gap_) {
    facts.lost_events = true;
    facts.warnings.push_back(model::notes::events_lost.worded("{gap}, as when a disk was full or the log was filtered.",
                                                              {{"gap", *first_gap_}}));
  }
  facts.has_gc_data = has_events || facts.would_show_pauses || last_gc_id || facts.cpu;
  facts.has_its_start = announced;
  facts.subject.runtime = model::Runtime::hotspot;
  facts.subject.collector = collector.get();
  sink.on_run_end(std::move(facts));
}

}  // namespace gcmeter::sources::hotspot_log
