#include "sources/hotspot_log/unified.hpp"

#include <algorithm>

#include "core/parse.hpp"
#include "sources/hotspot_log/titles.hpp"

namespace gcmeter::sources::hotspot_log {
namespace {

bool is_stall(std::string_view text) {
  return text.starts_with("Allocation Stall (") || text.starts_with("Relocation Stall (");
}

bool is_start_up(const UnifiedLine& line) {
  return !line.gc_id && line.indent == 0 && !line.text.starts_with("Safepoint") && !line.text.ends_with("s") &&
         !contains(line.text, "afepoint region") && line.tags != "gc,stats";
}

}  // namespace

bool is_unmistakable(const UnifiedLine& line) {
  return line.is_surely_unified() || line.text.starts_with("Safepoint \"") || is_stall(line.text) ||
         line.text.starts_with("Entering safepoint region") || runtimes::hotspot::collector_announced(line.text) ||
         (line.shape != 0 && line.text.starts_with(stopped_line));
}

// Safepoint "G1CollectForAllocation", Time since last: 167333447 ns, Reaching safepoint: 7871 ns, At safepoint:
// 42639003 ns, Total: 49611276 ns
void UnifiedParser::add_safepoint(const UnifiedLine& line) {
  std::string_view text = line.text.substr(line.text.find('"') + 1);
  const std::string_view operation = text.substr(0, text.find('"'));
  const auto reach = number_after(text, "Reaching safepoint:");
  text.remove_prefix(std::min(text.size(), text.rfind("Total: ")));
  const auto total = take(text, "Total: ") ? take_number(text) : std::nullopt;
  if (!total || !reach || !text.starts_with(" ns")) return run_.not_understood();
  run_.collector.consider(operation);
  run_.on_stop({line.stamp, WallTime::from_ns(*total), as_time(reach), run_.names.intern(operation)});
}

// Allocation Stall (churn-1) 50.956ms
void UnifiedParser::add_stall(const UnifiedLine& line) {
  std::string_view text = line.text;
  const auto time = as_time(take_back(text, "ms") ? take_number_back(text, millisecond) : std::nullopt);
  if (!time) return line.tags.ends_with("start") || text.ends_with(')') ? void() : run_.not_understood();
  run_.collector.settle(model::Collector::zgc);
  run_.has_events = true;
  if (text.starts_with('A')) return run_.sink.on_stall(line.stamp, *time);
  const model::PhaseRow row{.name = run_.names.intern("Relocation Stall"), .kind = Kind::concurrent, .net = time};
  run_.sink.on_phases({line.stamp, {&row, 1}});
}

bool UnifiedParser::add_start_up(const UnifiedLine& line) {
  std::string_view text = line.text;
  model::Subject& subject = run_.facts.subject;
  if (const auto collector = runtimes::hotspot::collector_announced(text)) {
    run_.collector.settle(*collector);
    run_.note_announcement();
    // It has the tag and level of pauses, and of ZGC's stalls.
    run_.facts.would_show_pauses = true;
    run_.facts.would_show_stalls = collector == model::Collector::zgc;
  } else if (text.ends_with("(release)") && take(text, "Version: ")) {
    subject.version = text.substr(0, text.find_first_of("+- "));
  } else if (text.ends_with(" available") && text.starts_with("CPUs: ")) {
    if (const auto cpus = number_after(text, "total,"); cpus > 0 && cpus < 100'000)
      run_.facts.cpus = static_cast<int>(cpus.value_or(0));
  } else if (text.starts_with("Mode: ") && run_.collector.get() == model::Collector::shenandoah) {
    subject.generational = text == "Mode: Generational";
  } else if (text == "Promotion failed") {
    // JDK 11 gives it no id.
    run_.failure = run_.names.intern("promotion failure");
  } else if (text.ends_with(" is full. Compiler has been disabled.")) {
    run_.facts.code_cache_filled = true;
  } else {
    const bool is_jvms =
        line.tags.starts_with("gc") || (line.tags.empty() && line.shape == shape_.value_or(line.shape));
    return is_jvms &&
           (add_setting(text, run_.facts.settings) || (text.starts_with("Metaspace: ") && run_.memory.add(text, {}))) &&
           line.is_surely_unified();
  }
  return true;
}

bool UnifiedParser::add_message(const UnifiedLine& line) {
  std::string_view text = line.text;
  if (is_stall(text)) {
    add_stall(line);
  } else if (text.starts_with("Out Of Memory (") && line.shape == shape_) {
    // Out Of Memory (main)
    run_.sink.on_out_of_memory(line.stamp, model::MemoryArea::heap);
  } else if (text.starts_with("Metaspace (") && contains(text, ") allocation failed for size")) {
    // Metaspace (data) allocation failed for size 25
    run_.sink.on_out_of_memory(line.stamp, model::MemoryArea::metaspace);
  } else if (line.gc_id) {
    run_.note_collection_id(*line.gc_id);
    cycles_.add(line);
  } else if (text.starts_with("Safepoint \"")) {
    add_safepoint(line);
  } else if (take(text, "Entering safepoint region: ")) {
    run_.collector.consider(text);
    operation_ = run_.names.intern(text);
  } else if (text.starts_with(stopped_line)) {
    run_.on_stopped_line(text, line.stamp, std::exchange(operation_, nullptr));
  } else if (text.starts_with("Pause ") && text.ends_with("ms") && line.is_surely_unified()) {
    cycles_.add(line);
  } else {
    return add_start_up(line) || shenandoah_.add(text, line.indent) || cpu_report_.add(text) ||
           add_dropped_messages(text);
  }
  return true;
}

bool UnifiedParser::is_quotation(const UnifiedLine& line) const {
  return !line.before.empty() && line.shape == 0 && shape_.value_or(0) != 0;
}

//      2 messages dropped due to async logging
bool UnifiedParser::add_dropped_messages(std::string_view text) {
  const auto count =
      take_back(text, " messages dropped due to async logging") ? take_number_back(text, 1) : std::nullopt;
  if (count) run_.note_dropped_messages(*count);
  return count.has_value();
}

bool UnifiedParser::add(UnifiedLine& line) {
  if (is_quotation(line)) return true;
  if (is_unmistakable(line)) shape_ = line.shape;
  const bool is_jvms = line.shape == shape_;
  // Without decorators, a line about stopped time could as well be a legacy log's, and that parser knows its stamps.
  if (!is_jvms && line.text.starts_with(stopped_line)) return false;
  if (is_jvms) run_.note_unified_line(line.stamp, !run_.now && is_start_up(line));
  if (!add_message(line)) return is_jvms && line.shape != 0;
  if (!is_jvms) run_.note_line(line.stamp);
  return true;
}

void UnifiedParser::finish() {
  shenandoah_.flush();
  run_.facts.cpu = cpu_report_.cpu();
}

}  // namespace gcmeter::sources::hotspot_log
