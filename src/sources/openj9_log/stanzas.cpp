#include "sources/openj9_log/stanzas.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "model/sums.hpp"
#include "sources/text/scan.hpp"

namespace gcmeter::sources::openj9_log {
namespace {

constexpr std::size_t most_in_a_pause = 32;
/// Some thread is always the last, which is of interest only if it was slow.
constexpr WallTime slow_response{std::chrono::milliseconds{10}};

/// In the words that the analysis knows.
std::string_view trigger_for(std::string_view reason) {
  if (reason == "explicit" || reason.empty()) return "System.gc()";
  if (reason == "rasdump") return "Heap Dump";
  return reason == "vm idle" ? "Idle Timer" : "";
}

bool is_for_want_of_room(std::string_view words) {
  return contains(words, "insufficient") || contains(words, "aborted") || contains(words, "failed tenure");
}

}  // namespace

void Stanzas::begin_pause(model::Stamp start) {
  pause_ = {.start = start};
  increments_.clear();
  rows_.clear();
  concurrent_end_.reset();
}

void Stanzas::add_response(const Element& element) {
  pause_.stop.reach = element.milliseconds("timems");
  if (const std::string_view name = element.text("lastname"); pause_.stop.reach >= slow_response && !name.empty())
    pause_.stop.late_thread = std::make_shared<model::LateThread>(model::LateThread{std::string{name.substr(0, 200)}});
}

void Stanzas::begin_increment(const Element& element) {
  if (increments_.size() == most_in_a_pause) return;
  const std::string_view type = element.text("type");
  const bool is_marking = type == "global mark phase";
  const bool is_global = type == "global" || type == "global garbage collect";
  if (type == "scavenge") collector_ = model::Collector::gencon;
  if (is_marking || type == "partial gc") collector_ = model::Collector::balanced;
  increments_.push_back({element.number("contextid"), !is_marking, is_global});
  model::PauseEvent& event = pause_.event;
  if (event.name && !is_global) return;
  event.gc_id = increments_.back().cycle;
  event.is_full = is_global && !pause_.finishes_marking;
  if (is_global) {
    event.name = names_.intern(event.is_full ? "Pause Global" : "Pause Concurrent Final");
  } else if (is_marking) {
    event.name = names_.intern("Pause Global Mark");
  } else if (type == "scavenge") {
    event.name = names_.intern("Pause Scavenge");
  } else {
    event.name = names_.intern(type == "partial gc" ? "Pause Partial" : type);
  }
}

void Stanzas::end_increment(const Element& element) {
  if (increments_.empty()) return;
  increments_.back().has_ended = true;
  const auto user = element.milliseconds("usertimems");
  const auto system = element.milliseconds("systemtimems");
  if (!user || !system) return;
  const model::PauseCpu so_far = pause_.event.cpu.value_or(model::PauseCpu{});
  pause_.event.cpu = {so_far.user + CpuTime::from_ns(user->ns()), so_far.system + CpuTime::from_ns(system->ns()),
                      element.number("activeThreads")};
}

void Stanzas::add_memory(const Element& element) {
  const auto size = element.number("total");
  const auto free = element.number("free");
  if (increments_.empty() || !size || !free || *free > *size) return;
  Increment& increment = increments_.back();
  std::optional<Memory>& memory = increment.has_ended ? increment.after : increment.before;
  if (element.name() == "mem-info") memory = {*size - *free, *size};
  if (!memory) return;
  const model::Sizes pool{0, *size - *free, size};
  const std::string_view type = element.text("type");
  if (type == "nursery") memory->young = pool;
  if (type == "eden") memory->eden = pool;
  if (type == "tenure") memory->old = pool;
  // The half of the nursery that is held in reserve is listed as full.
  if (type == "survivor" && memory->young && pool.after <= std::min(memory->used, memory->young->after)) {
    memory->used -= pool.after;
    memory->young->after -= pool.after;
  }
}

void Stanzas::add_operation(const Element& element, std::string_view name) {
  const auto time = element.milliseconds("timems");
  if (!time || name.empty()) return;
  if (const auto end = std::exchange(concurrent_end_, std::nullopt)) {
    if (name != "scavenge") marking_.reset();
    return emit_concurrent(name == "scavenge" ? "Concurrent Scavenge" : "Concurrent Mark", element.number("contextid"),
                           *time, *end);
  }
  const model::Name known = names_.intern(name);
  auto row = std::ranges::find(rows_, known, &model::PhaseRow::name);
  if (row == rows_.end()) row = rows_.insert(row, {.name = known, .depth = 1, .net = WallTime{}});
  row->net = sum(row->net, time);
}

void Stanzas::add_trigger(const Element& element) {
  const std::string_view name = element.name();
  std::string trigger;
  if (name == "af-start") trigger = "Allocation Failure";
  if (name == "allocation-taxation") trigger = "Allocation Taxation";
  if (name == "sys-start") {
    const std::string_view reason = element.text("reason");
    trigger = trigger_for(reason).empty() ? "Diagnostic: " + std::string{reason} : std::string{trigger_for(reason)};
  }
  if (name == "concurrent-collection-start" || name == "concurrent-global-final") {
    pause_.finishes_marking = true;
    trigger = "Concurrent Mark End";
  }
  if (!trigger.empty() && !pause_.event.trigger) pause_.event.trigger = names_.intern(trigger);
}

void Stanzas::add(const Element& element, const std::function<model::Stamp()>& now) {
  const std::string_view name = element.name();
  if (name == "mem" || name == "mem-info") return add_memory(element);
  if (name == "gc-op") return add_operation(element, element.text("type"));
  if (name == "gc-start") return begin_increment(element);
  if (name == "gc-end") return end_increment(element);
  if (name == "response-info") return add_response(element);
  if (name == "cycle-start") {
    fill(pause_.event.gc_id, element.number("id"));
  } else if (name == "concurrent-end") {
    concurrent_end_ = now();
  } else if (name == "references" || name == "finalization") {
    constexpr std::int64_t most = std::int64_t{1} << 40;
    std::int64_t& found = pause_.event.references;
    found = std::min(found + std::min(element.number("candidates").value_or(0), most), most);
  } else if (name == "memory-copied") {
    if (!increments_.empty() && element.text("type") == "tenure") increments_.back().promoted = element.number("bytes");
  } else if (name == "scavenger-info") {
    if (increments_.empty()) return;
    increments_.back().tenure_age = element.number("tenureage");
    increments_.back().promoted = 0;
  } else if (name == "percolate-collect") {
    if (is_for_want_of_room(element.text("reason"))) pause_.event.failure = names_.intern("no room to tenure");
  } else if (name == "warning") {
    if (is_for_want_of_room(element.text("details"))) pause_.event.failure = names_.intern("copying aborted");
  } else if (name == "allocation-unsatisfied") {
    pause_.allocation_failed = true;
  } else {
    add_trigger(element);
  }
}

void Stanzas::emit_concurrent(std::string_view name, std::optional<std::int64_t> cycle, WallTime duration,
                              model::Stamp end) {
  const model::PhaseRow row{.name = names_.intern(name), .kind = Kind::concurrent, .net = duration};
  sink_.on_phases({end, {&row, 1}, model::RowSource::lines, cycle});
}

void Stanzas::emit_heap(const Increment& increment, const model::PauseEvent& pause) {
  if (!increment.before || !increment.after) return;
  const Memory& before = *increment.before;
  const Memory& after = *increment.after;
  const auto around = [&](std::optional<model::Sizes> Memory::* pool) -> std::optional<model::Sizes> {
    const auto& first = before.*pool;
    const auto& last = after.*pool;
    return first && last ? std::optional{model::Sizes{first->after, last->after, last->capacity}} : std::nullopt;
  };
  model::CollectionDetail detail{.young = around(&Memory::young), .tenuring_threshold = increment.tenure_age};
  const auto eden = detail[model::Pool::eden] = around(&Memory::eden);
  if (detail.young) detail[model::Pool::old] = around(&Memory::old);
  if (eden) {
    detail[model::Pool::old] = {std::max<std::int64_t>(before.used - eden->before, 0),
                                std::max<std::int64_t>(after.used - eden->after, 0)};
  }
  sink_.on_heap({.end = pause.end,
                 .before = before.used,
                 .after = after.used,
                 .capacity = after.size,
                 .gc_id = increment.cycle,
                 .collects = increment.frees,
                 .whole = increment.is_whole,
                 .is_full = increment.is_whole && pause.is_full,
                 .trigger = pause.trigger,
                 .paused = pause.duration,
                 .detail = &detail});
  if (increment.promoted) sink_.on_flow(pause.end, model::Flow::promoted, *increment.promoted);
}

void Stanzas::end_pause(WallTime duration, model::Stamp end) {
  model::PauseEvent& event = pause_.event;
  event.end = pause_.stop.end = end;
  event.duration = duration;
  // A cycle that starts with no work goes on beside the application.
  const bool starts_marking = event.name == nullptr && event.gc_id;
  if (!event.name) event.name = names_.intern(starts_marking ? "Pause Concurrent Start" : "Pause");
  if (marking_ && marking_->cycle == event.gc_id && marking_->start.epoch &&
      pause_.start.epoch > marking_->start.epoch) {
    emit_concurrent("Concurrent Mark", event.gc_id,
                    WallTime::from_ns(pause_.start.epoch.value_or(0) - *marking_->start.epoch), pause_.start);
    marking_.reset();
  }
  if (starts_marking) marking_ = {event.gc_id, end};

  sink_.on_pause(event);
  rows_.insert(rows_.begin(), {.name = event.name, .net = duration});
  sink_.on_phases({end, rows_, model::RowSource::lines, event.gc_id, event.trigger});
  if (event.trigger) sink_.on_collection(end, event.trigger);
  for (const Increment& increment : increments_) emit_heap(increment, event);
  if (pause_.allocation_failed && event.is_full) sink_.on_out_of_memory(end, model::MemoryArea::heap);
  pause_.stop.stopped = duration + pause_.stop.reach.value_or(WallTime{});
  sink_.on_stop(pause_.stop);
  begin_pause({});
}

}  // namespace gcmeter::sources::openj9_log
