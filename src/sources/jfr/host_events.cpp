#include "sources/jfr/host_events.hpp"

#include <algorithm>
#include <cstring>

#include "core/groups.hpp"
#include "model/common_notes.hpp"
#include "model/vocabulary.hpp"
#include "sources/jfr/phase_nesting.hpp"

namespace gcmeter::sources::jfr {
namespace {

constexpr std::size_t deepest = 64;
constexpr std::size_t most_open_cycles = 1024;
constexpr std::size_t most_groups = 32;
constexpr std::size_t most_spans = 100'000;

}  // namespace

void HostEvents::define(const Record& record) {
  if (!record.name || record.phase != std::ssize(definitions_)) return;
  Definition phase{record.name, std::nullopt, record.flag ? Kind::pause : Kind::concurrent, 0};
  if (is_defined(record.first))
    phase.depth = definitions_[phase.parent.emplace(static_cast<std::size_t>(record.first))].depth + 1;
  if (phase.depth == deepest) throw InputError{"phases nested more than {} deep, the limit", deepest};
  definitions_.push_back(phase);
}

HostEvents::Cycle& HostEvents::cycle(std::int64_t id) {
  // One that the host dropped never ends.
  if (cycles_.size() == most_open_cycles && !cycles_.contains(id)) cycles_.erase(cycles_.begin());
  return cycles_[id];
}

void HostEvents::emit(std::size_t phase, const Sample& sample, model::Stamp end) {
  const Definition& own = definitions_[phase];
  std::vector<model::PhaseRow> rows(own.depth + 1);
  for (std::optional<std::size_t> at = phase; at; at = definitions_[*at].parent) {
    const Definition& step = definitions_[*at];
    rows[step.depth] = {.name = step.name, .depth = step.depth, .kind = step.kind};
  }
  rows.back().net = sample.net;
  rows.back().gross = sample.gross;
  for (const auto& [name, round] : sample.parts)
    rows.push_back({.name = name, .depth = own.depth + 1, .kind = own.kind, .workers = round});
  sink_.on_phases({end, rows, model::RowSource::sums});
}

void HostEvents::add_span(Record record, What what, model::Name name) {
  record.what = what;
  record.name = name;
  if (auto& spans = cycle(record.id).spans; spans.size() < most_spans) spans.push_back(PhaseRecord::of(record));
}

void HostEvents::emit_spans(std::span<const PhaseRecord> spans, model::Name trigger, const Header& header) {
  const auto visit = [&](const PhaseRecord& root, std::span<const model::PhaseRow> rows) {
    sink_.on_phases({header.stamp(root.end()), rows, model::RowSource::spans, gc_id_of(root), trigger});
  };
  nest_phases(spans, {[](const PhaseRecord&) { return true; }, visit});
}

void HostEvents::add_phase(const Record& record, const Header& header) {
  const auto phase = static_cast<std::size_t>(record.phase);
  const Definition& own = definitions_[phase];
  const model::Stamp end = header.stamp(record.end());
  const WallTime net = WallTime::from_ns(record.duration);
  const auto gross =
      record.first >= 0 && record.second >= 0 ? std::optional{WallTime::from_ns(record.first)} : std::nullopt;
  const bool is_pause = own.kind == Kind::pause && (!own.parent || definitions_[*own.parent].kind != Kind::pause);
  // A part is told from its parent by lying inside it.
  const What inner = own.kind == Kind::pause ? What::pause_part : What::concurrent;
  add_span(record, is_pause ? What::pause : inner, own.name);
  if (is_pause) {
    sink_.on_pause({end, net, gc_id_of(record), own.name, nullptr, record.note, nullptr, record.flag});
    if (gross)
      sink_.on_stop(
          {header.stamp(record.start - record.second + record.first), *gross, WallTime::from_ns(record.second)});
  }
  if (record.id < 0) {
    if (!own.parent) emit_spans(std::exchange(cycle(record.id).spans, {}), nullptr, header);
    return emit(phase, {net, gross}, end);
  }

  Sample& sample = cycle(record.id).phases[phase];
  const bool all_gross = gross && (!sample.net || sample.gross);
  sample.gross =
      all_gross ? std::optional{sample.gross.value_or(WallTime{}) + gross.value_or(WallTime{})} : std::nullopt;
  sample.net = sample.net.value_or(WallTime{}) + net;
}

void HostEvents::add_worker(const Record& record) {
  add_span(record, What::worker, record.name);
  auto& parts = cycle(record.id).phases[static_cast<std::size_t>(record.phase)].parts;
  auto part = std::ranges::find(parts, record.name, [](const auto& each) { return each.first; });
  if (part == parts.end()) part = parts.emplace(part, record.name, core::WorkerRound{});
  part->second.add({WallTime::from_ns(record.duration), std::max<std::int64_t>(record.first, 0)});
}

void HostEvents::add_heap(const Record& record) {
  if (!record.name) return;
  Cycle& open = cycle(record.id);
  (*record.name == "After GC" ? open.heap_after : open.heap_before) = record.first;
}

void HostEvents::add_pool(const Record& record) {
  const auto words = words_for(model::Pool{});
  const auto* const word = std::ranges::find(words, record.name ? *record.name : "");
  if (word == words.end() || record.first < 0 || record.second < 0) return;
  cycle(record.id).detail[static_cast<model::Pool>(word - words.begin())] = {record.first, record.second,
                                                                             if_positive(record.third)};
}

void HostEvents::emit_heap(const Cycle& ended, const Record& collection, model::Stamp end) {
  if (ended.heap_before < 0 || ended.heap_after < 0) return;
  const Record& memory = ended.memory;
  if (const auto last = std::exchange(last_heap_after_, ended.heap_after); last && memory.second >= 0)
    sink_.on_flow(end, model::Flow::reclaimed, memory.second - (ended.heap_after - *last));
  sink_.on_heap({.end = end,
                 .before = ended.heap_before,
                 .after = ended.heap_after,
                 .capacity = if_positive(memory.first),
                 .gc_id = collection.id,
                 .whole = memory.flag,
                 .is_full = memory.flag,
                 .trigger = collection.note,
                 .paused = WallTime::from_ns(std::max<std::int64_t>(collection.first, 0)),
                 .detail = &ended.detail});
  if (const auto& old = ended.detail[model::Pool::old]; old && !memory.flag)
    sink_.on_flow(end, model::Flow::promoted, std::max<std::int64_t>(old->after - old->before, 0));
}

model::CycleKind* HostEvents::kind_named(model::Name name) {
  if (!name) return nullptr;
  const auto known = std::ranges::find(kinds_, *name, &model::CycleKind::name);
  if (known != kinds_.end()) return &*known;
  return kinds_.size() < most_groups ? &kinds_.emplace_back(model::CycleKind{*name}) : nullptr;
}

void HostEvents::end_cycle(const Record& record, const Header& header) {
  const model::Stamp end = header.stamp(record.end());
  const Cycle& ended = cycle(record.id);
  emit_heap(ended, record, end);
  emit_spans(ended.spans, record.note, header);
  for (const auto& [phase, sample] : ended.phases) emit(phase, sample, end);
  if (model::CycleKind* kind = sink_.covers(end) ? kind_named(record.name) : nullptr) {
    ++kind->count;
    kind->paused += WallTime::from_ns(std::max<std::int64_t>(record.first, 0));
    if (record.second > 0) kind->longest = std::max(kind->longest, std::optional{WallTime::from_ns(record.second)});
    if (ended.memory.third >= 0) kind->objects = model::HeapPoint::plus(kind->objects, ended.memory.third);
  }
  cycles_.erase(record.id);
  if (record.note) sink_.on_collection(end, record.note);
}

void HostEvents::add_group(const Record& record) {
  if (!record.name) return;
  if (groups_.size() < most_groups || groups_.contains(*record.name)) groups_[*record.name] = record;
}

void HostEvents::add_to_totals(const Record& record, model::Stamp end) {
  if (record.what == What::host) {
    host_ = record;
    dropped_ = model::HeapPoint::plus(dropped_, std::max<std::int64_t>(record.second, 0)).value_or(0);
    if (record.third > 0) write_error_ = record.third;
  }
  if (record.what == What::host_details) details_ = record;
  if (model::CycleKind* kind = record.what == What::host_earlier_cycles ? kind_named(record.name) : nullptr;
      kind && record.first > 0 && sink_.covers(end)) {
    kind->count = kind->untimed = record.first;
    kind->objects = std::max<std::int64_t>(record.second, 0);
  }
  if (record.what == What::host_process_cpu && has_its_start_ == false && !process_before_) {
    process_before_ = record;
    groups_before_ = groups_;
  }
}

void HostEvents::add(std::span<const Record> records, const Header& header) {
  if (!has_its_start_) has_its_start_ = header.start_ns == 0;
  for (const Record& record : records) {
    const model::Stamp end = header.stamp(record.end());
    add_to_totals(record, end);
    if (record.what == What::host_memory) cycle(record.id).memory = record;
    if (record.what == What::host_pool) add_pool(record);
    if (record.what == What::host_definition) define(record);
    if (record.what == What::host_phase && is_defined(record.phase)) add_phase(record, header);
    if (record.what == What::host_worker && is_defined(record.phase) && record.name != nullptr) add_worker(record);
    if (record.what == What::stall) sink_.on_stall(end, WallTime::from_ns(record.duration));
    if (record.what == What::host_process_cpu) process_ = record;
    if (record.what == What::host_group_cpu) add_group(record);
    if (record.what == What::heap) add_heap(record);
    if (record.what == What::collection) end_cycle(record, header);
  }
}

void HostEvents::finish(model::RunFacts& facts) const {
  if (!host_) return;
  const bool boehm = host_->note != nullptr && *host_->note == "boehm";
  facts.subject = {.runtime = boehm ? model::Runtime::boehm : model::Runtime::native};
  if (host_->name) facts.subject.name = *host_->name;
  if (host_->first > 0 && host_->first < (1 << 30)) facts.subject.pid = static_cast<int>(host_->first);
  if (host_->note && *host_->note != "native") facts.subject.host_name = *host_->note;
  if (details_.name) facts.subject.host_version = *details_.name;
  if (details_.first > 0) facts.settings.max_heap = details_.first;
  facts.cycle_kinds = kinds_;
  facts.has_gc_data = facts.would_show_pauses = true;
  if (dropped_ > 0) {
    facts.lost_events = true;
    const std::string why =
        write_error_ > 0 && write_error_ < 4096
            ? fmt::format("It could not write them: {}.", std::strerror(static_cast<int>(write_error_)))
            : "It should flush more often.";
    facts.warnings.push_back(model::notes::events_lost.worded("The program dropped {count} events. {reason}",
                                                              {{"count", dropped_}, {"reason", why}}));
  }
  add_cpu(facts);
}

void HostEvents::add_cpu(model::RunFacts& facts) const {
  if (!process_ || process_->first < 0) return;
  const Record nothing{.first = 0, .second = 0};
  const Record before = process_before_.value_or(nothing);
  const auto time = [](std::int64_t ns) { return CpuTime::from_ns(std::max<std::int64_t>(0, ns)); };
  model::Cpu cpu{.bound = process_->flag ? model::Bound::exact : model::Bound::lower};
  for (const auto& [name, group] : groups_) {
    const Record& earlier = groups_before_.contains(name) ? groups_before_.at(name) : nothing;
    cpu.groups.push_back(
        {std::string{name}, group.flag, time(group.first - group.second - (earlier.first - earlier.second))});
  }
  if (process_->second > 0)
    cpu.groups.push_back({std::string{core::groups::gc_operations}, true, time(process_->second - before.second)});
  std::ranges::stable_partition(cpu.groups, &model::CpuGroup::gc);
  CpuTime grouped;
  CpuTime gc;
  for (const model::CpuGroup& group : cpu.groups) {
    grouped += group.cpu;
    if (group.gc) gc += group.cpu;
  }
  cpu.gc = gc;
  cpu.process = std::max(time(process_->first - before.first), grouped);
  cpu.groups.push_back({std::string{core::groups::application}, false, cpu.process - grouped});
  facts.cpu = std::move(cpu);
}

}  // namespace gcmeter::sources::jfr
