#include "sources/hotspot_log/legacy.hpp"

#include <algorithm>

#include "core/parse.hpp"
#include "runtimes/hotspot/java_command.hpp"
#include "sources/hotspot_log/legacy_titles.hpp"

namespace gcmeter::sources::hotspot_log {
namespace {

constexpr std::size_t deepest_records = 32;

/// ", 0.0372875 secs", ": 0.132/0.269 secs" or ", 3.341 ms". Of a pair, the first is CPU time.
std::optional<WallTime> duration_at_end(std::string_view text, std::string_view title) {
  // Only Shenandoah times in milliseconds. G1's notes on its ergonomics end in predictions.
  const bool in_ms = (title.starts_with("Pause ") || title.starts_with("Concurrent ")) && take_back(text, " ms");
  if (!in_ms && !take_back(text, " secs") && !take_back(text, " sec")) return std::nullopt;
  const auto ns = take_number_back(text, in_ms ? millisecond : second);
  return text.empty() || text.ends_with(' ') || text.ends_with('/') ? as_time(ns) : std::nullopt;
}

std::size_t find_bracket(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::find_if(text, [](char c) { return c == '[' || c == ']'; }) -
                                  text.begin());
}

}  // namespace

bool LegacyParser::add_header(std::string_view line) {
  if (legacy::is_banner(line)) {
    // OpenJDK 64-Bit Server VM (25.472-b08) for linux-amd64 JRE (Zulu 8.90.0.19-CA-linux64) (1.8.0_472-b08), built on
    line.remove_prefix(std::min(line.size() - 1, line.find("(1.", line.find(" JRE "))) + 1);
    if (!line.empty()) run_.facts.subject.version = line.substr(0, line.find_first_of("-)"));
    if (!std::exchange(rotated_, false)) run_.announced = true;
  } else if (take(line, "CommandLine flags: ")) {
    model::Identity identity{.arguments = {"java"}};
    for (auto word = core::take_word(line); !word.empty() && identity.arguments.size() < 1000;
         word = core::take_word(line)) {
      // The others are words of a value, as in -XX:OnError=kill -9 %p.
      if (word.starts_with("-XX:")) identity.arguments.emplace_back(word);
    }
    const runtimes::hotspot::JavaCommand command{identity, std::nullopt};
    run_.facts.subject.options = command.gc_options();
    if (const auto collector = command.collector()) run_.collector.settle(*collector);
    run_.facts.would_show_pauses = command.flag("PrintGC") == true || command.flag("PrintGCDetails") == true;
  } else if (line.starts_with("Memory: ") && contains(line, " page, physical ")) {
    // Memory: 4k page, physical 7987200k(266240k free), swap 8388608k(5222400k free)
    model::Settings& settings = run_.facts.settings;
    settings.memory = number_after(line, "physical", 1024);
    settings.swap = number_after(line, "swap", 1024);
    const auto free = number_after(line.substr(std::min(line.size(), line.find("swap"))), "k(", 1024);
    if (settings.swap && free) settings.swap_used = std::max<std::int64_t>(*settings.swap - *free, 0);
  } else if (legacy::opens_a_rotated_file(line)) {
    // The first file has this line too, but is named .0.
    rotated_ = run_.has_events || !line.ends_with(".0");
    return true;
  } else {
    return false;
  }
  run_.facts.legacy_log = true;
  run_.note_line({});
  return true;
}

//    [Eden: 96.0M(96.0M)->0.0B(96.0M) Survivors: 4096.0K->4096.0K Heap: 1400.0M(2048.0M)->1190.0M(2048.0M)]
bool LegacyParser::add_g1_detail(std::string_view line) {
  PauseRecord* pause = run_.held_pause();
  std::size_t indent = skip_spaces(line);
  if (indent < 3) indent = legacy::usual_indent_of(line);
  if (!pause || indent < 3 || !(pause->event.name->starts_with("GC pause") || line.starts_with("[Eden: ")))
    return false;
  if (line.starts_with("[Times: ")) return false;
  if (!take(line, "[") && !line.starts_with("Min:") && !line.starts_with("Avg:")) return false;
  // Early builds of 7 give only the heap.
  if (line.starts_with(' ') && line.ends_with(")]")) pause->heap = find_change(line);
  if (!line.starts_with("Eden: ")) {
    take_back(line, "]");
    g1_rows_.add(line, indent, run_.names, pause->rows);
    return true;
  }
  const auto change_of = [&](std::string_view label) {
    return find_change(line.substr(std::min(line.size(), line.find(label))));
  };
  const auto eden = change_of("Eden: ");
  const auto survivors = change_of("Survivors: ");
  const auto heap = change_of("Heap: ");
  if (const std::size_t at = line.find("Metaspace: "); at != nowhere) add_metaspace(line.substr(at));
  if (!contains(line, ")]") || !eden || !survivors || !heap) return true;
  pause->heap = heap;
  pause->detail[model::Pool::eden] = {eden->before, eden->after, eden->capacity};
  pause->detail[model::Pool::survivor] = {survivors->before, survivors->after};
  if (const auto classes = change_of("Metaspace: "))
    pause->detail[model::Pool::metaspace] = {classes->before, classes->after};
  if (contains(*pause->event.name, "(young)")) {
    pause->promoted =
        (eden->before - eden->after) + (survivors->before - survivors->after) - (heap->before - heap->after);
  }
  return true;
}

const LegacyParser::Record* LegacyParser::open_pause() const {
  const auto found = std::ranges::find(open_, Type::pause, &Record::type);
  return found == open_.end() ? nullptr : &*found;
}

void LegacyParser::abandon() {
  if (open_pause()) run_.not_understood();
  open_.clear();
  rows_.clear();
  young_freed_.reset();
  old_collected_ = is_remark_ = false;
  failure_ = nullptr;
}

void LegacyParser::open(std::string_view text, LegacyStamp stamp) {
  const std::string_view title = legacy::title_of(text);
  if (stamp.gc_id) run_.note_collection_id(*stamp.gc_id);
  // Other output has no such stamps.
  Type type = legacy::may_span_lines(title) || (stamp.stamp && open_pause()) ? Type::lasting : Type::brief;
  if (legacy::is_concurrent(text)) {
    type = Type::concurrent;
  } else if (legacy::is_pause(text) || (stamp.stamp && !open_pause() && legacy::may_be_interrupted_pause(text))) {
    // CMS may scavenge inside its remark. Any other pause that is still open was cut off.
    const Record* outer = open_pause();
    const bool nested =
        outer != nullptr && rows_.empty() && (is_remark_ || (outer->on_this_line && outer->title == "GC"));
    if (!nested) abandon();
    type = nested ? Type::lasting : Type::pause;
    is_remark_ = !nested && contains(title, "CMS Final Remark");
  } else if (title == "YG occupancy") {
    is_remark_ = true;
  }
  if (open_.size() == deepest_records) return;
  if (type != Type::brief || open_pause()) run_.collector.consider(title);
  open_.push_back({type, std::string{title}, stamp, rows_.size()});

  // JDK 7 says only inside a pause that it is one of CMS's.
  if (type != Type::brief || open_.front().type != Type::pause || open_.front().title != "GC") return;
  if (title.ends_with("CMS-initial-mark")) open_.front().title = "GC (CMS Initial Mark)";
  if (title.ends_with("CMS-remark")) open_.front().title = "GC (CMS Final Remark)";
}

void LegacyParser::close_pause(const Record& record, WallTime duration) {
  const auto [name, cause] = legacy::split_pause_title(record.title);
  run_.collector.consider(cause);
  run_.collector.consider(name.substr(name.find('(') + 1));
  PauseRecord pause{.event = {record.start.stamp.plus(duration), duration, record.start.gc_id, run_.names.intern(name)},
                    .rows = std::move(rows_),
                    .heap = record.heap};
  if (!cause.empty()) pause.event.trigger = run_.names.intern(cause);
  pause.event.failure = failure_;
  pause.event.is_full = old_collected_;
  pause.collects = name == "GC" || name == "Full GC" || name.starts_with("GC pause") || name == "Pause Full" ||
                   name.starts_with("Pause Degenerated");
  if (name == "GC" && young_freed_ && record.heap && !old_collected_) {
    pause.promoted = *young_freed_ - (record.heap->before - record.heap->after);
  }
  run_.facts.legacy_log = true;
  run_.note_line(record.start.stamp);
  run_.note_line(pause.event.end);
  run_.hold_pause(std::move(pause));
  awaits_times_ = true;
  g1_rows_.clear();
  abandon();
}

void LegacyParser::close_concurrent(const Record& record, WallTime duration) {
  std::string_view name = without_notes(record.title);
  take_back(name, "-end");
  const model::Stamp end = record.start.stamp;
  awaits_times_ = false;
  run_.facts.legacy_log = run_.has_events = true;
  run_.note_line(end);
  const model::PhaseRow row{.name = run_.names.intern(name), .kind = Kind::concurrent, .net = duration};
  run_.sink.on_phases({end, {&row, 1}, model::RowSource::lines, record.start.gc_id});
  if (const auto& heap = record.heap; heap && name.starts_with("Concurrent ")) {
    run_.release_pause();
    const bool collects = name == "Concurrent cleanup";
    run_.on_heap({.end = end,
                  .before = heap->before,
                  .after = heap->after,
                  .capacity = heap->capacity,
                  .collects = collects,
                  .whole = collects});
  }
}

void LegacyParser::close(std::string_view text) {
  const auto duration = duration_at_end(text, open_.empty() ? "" : std::string_view{open_.back().title});
  if (open_.empty()) {
    if (duration && text.ends_with("secs") && run_.has_events) run_.not_understood();
    return;
  }
  // Other output has brackets too, and so has the end of a concurrent record whose start was lost.
  const bool is_pair = duration && text.rfind('/') != nowhere && text.rfind('/') + 16 > text.size();
  if (duration ? is_pair && open_.back().type != Type::concurrent : !open_.back().on_this_line) return;

  Record record = std::move(open_.back());
  open_.pop_back();
  if (record.heap && legacy::is_young(record.title)) young_freed_ = record.heap->before - record.heap->after;
  if (const auto& sizes = record.heap; sizes && open_pause()) {
    run_.memory.add_pool(legacy::without_glued_text(without_notes(record.title)),
                         {sizes->before, sizes->after, record.title == "Metaspace" ? std::nullopt : sizes->capacity});
  }
  old_collected_ |= legacy::is_old(record.title);
  if (!duration) return;
  if (record.type == Type::concurrent) return close_concurrent(record, *duration);
  if (record.type == Type::pause) {
    if (record.title.starts_with("Pause ") && stamps_ends_)
      record.start.stamp = record.start.stamp.plus(WallTime{} - *duration);
    return close_pause(record, *duration);
  }
  close_other(record, *duration, text);
}

void LegacyParser::close_other(Record& record, WallTime duration, std::string_view text) {
  const std::string_view name = legacy::without_glued_text(without_notes(record.title));
  if (open_pause() && is_phase_name(name) && rows_.size() < most_rows) {
    adopt(rows_, record.first_row, {.name = run_.names.intern(name), .net = duration});
  } else if (open_.empty() && (name == "Heap Dump" || name == "Class Histogram")) {
    const model::PhaseRow row{.name = run_.names.intern(record.title), .net = duration};
    run_.sink.on_phases({record.start.stamp.plus(duration), {&row, 1}});
  } else if (open_.empty() && name == "ParNew" && !contains(text, ":") && record.heap) {
    // What -verbose:gc alone prints for ParNew up to JDK 7.
    record.title = "GC";
    close_pause(record, duration);
  }
}

// [Metaspace: 8193K->8193K(1058816K)]
void LegacyParser::add_metaspace(std::string_view text) {
  constexpr std::string_view last_resort = "Last ditch collection";
  const Record* pause = open_pause();
  const PauseRecord* held = run_.held_pause();
  const bool is_last_resort =
      pause ? contains(pause->title, last_resort)
            : held != nullptr && held->event.trigger != nullptr && *held->event.trigger == last_resort;
  if (const auto change = find_change(text); is_last_resort && change && change->after >= change->before)
    run_.sink.on_out_of_memory(run_.now, model::MemoryArea::metaspace);
}

void LegacyParser::add_text(std::string_view text) {
  if (const std::size_t at = text.find(stopped_line); at != nowhere) {
    std::string_view before = text.substr(0, at);
    const model::Stamp stamp = take_legacy_stamp(before).stamp;
    run_.facts.legacy_log = true;
    run_.note_line(stamp);
    run_.on_stopped_line(text.substr(at), stamp ? stamp : run_.now, nullptr);
  }
  if (open_.empty()) return;
  if (text.starts_with("Metaspace: ")) add_metaspace(text);
  if (text.starts_with("Times: user=")) {
    if (std::exchange(awaits_times_, false)) run_.on_cpu_times(text, "user=", "sys=", "real=");
    return;
  }
  if (const std::string_view failure = legacy::failure_in(text); !failure.empty())
    failure_ = run_.names.intern(failure);
  if (const auto change = find_change(text)) open_.back().heap = change;
}

void LegacyParser::add(std::string_view line) {
  if (open_.empty() && add_g1_detail(line)) return;
  if ((line.starts_with("- age ") || line.starts_with("Desired survivor ")) && open_pause()) run_.memory.add(line, {});
  run_.facts.code_cache_filled |= line.ends_with(" is full. Compiler has been disabled.");
  if (line.size() > 16 && line.front() != ' ' && add_header(line)) return;
  if (run_.facts.legacy_log && line.front() == ' ') run_.collector.consider(line.substr(1));

  for (std::size_t at = find_bracket(line); at < line.size(); at = find_bracket(line)) {
    std::string_view text = line.substr(0, at);
    const bool opens = line[at] == '[';
    line.remove_prefix(at + 1);
    const LegacyStamp stamp = opens ? take_legacy_stamp(text) : LegacyStamp{};
    add_text(text);
    stamps_ends_ |= text.ends_with(", start");
    if (!opens) {
      close(text);
      continue;
    }
    std::string_view next = line.substr(0, find_bracket(line));
    if (next.size() < line.size() && line[next.size()] == '[') take_legacy_stamp(next);
    open(next, stamp);
  }
  add_text(line);
  std::erase_if(open_, [](const Record& record) {
    return record.type == Type::brief || (record.type == Type::concurrent && !record.on_this_line);
  });
  for (Record& record : open_) record.on_this_line = false;
}

void LegacyParser::finish() {
  abandon();
}

}  // namespace gcmeter::sources::hotspot_log
