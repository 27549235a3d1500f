#include "sources/jfr/jvm_events.hpp"

#include <algorithm>
#include <utility>

#include "model/common_notes.hpp"
#include "model/sums.hpp"
#include "runtimes/hotspot/advice.hpp"
#include "runtimes/hotspot/flags.hpp"
#include "runtimes/hotspot/triggers.hpp"
#include "sources/jfr/phase_nesting.hpp"

namespace gcmeter::sources::jfr {
namespace {

/// OpenJDK 64-Bit Server VM (21.0.10+7) for linux-amd64 JRE (21.0.10+7), built on
/// OpenJDK 64-Bit Server VM (11.0.4+11-LTS) for linux-amd64 JRE (Zulu11.33+15-CA) (11.0.4+11-LTS), built on
std::optional<std::string> version_in(std::string_view banner) {
  const std::size_t jre = banner.find("JRE (");
  if (jre == std::string_view::npos) return std::nullopt;
  banner = banner.substr(jre, banner.find(", built", jre) - jre);
  banner.remove_prefix(banner.rfind('(') + 1);
  if (banner.empty() || banner.front() < '0' || banner.front() > '9') return std::nullopt;
  return std::string{banner.substr(0, banner.find_first_of("+-)"))};
}

/// Inner phases are nested instead, and details are noted with their collection.
bool needs_order(What what) {
  const bool is_inner_phase = what > What::pause && what <= What::worker;
  const bool is_detail = what >= What::young_pools && what <= What::g1_kind;
  return !is_inner_phase && !is_detail;
}

}  // namespace

void JvmEvents::add_flag(const Record& record) {
  if (!record.name || !record.note) return;
  const bool is_switch = record.what == What::switch_flag;
  const model::Flag flag{*record.name, is_switch ? std::int64_t{record.flag} : record.first, is_switch,
                         *record.note != "Default" && *record.note != "Ergonomic"};
  runtimes::hotspot::add_setting(flag, settings_);
  if (flag.name == "ActiveProcessorCount" && flag.value > 0) allowed_cpus_ = flag.value;

  constexpr std::size_t most_options = 200;
  std::vector<std::string>& options = subject_.options ? *subject_.options : subject_.options.emplace();
  if (const auto option = runtimes::hotspot::option_for(flag); option && options.size() < most_options)
    append_new(options, {*option});
}

void JvmEvents::note_setting(const Record& record) {
  if (record.what == What::jvm && record.name) subject_.version = version_in(*record.name);
  if (record.what == What::switch_flag || record.what == What::number_flag) add_flag(record);
  if (record.what == What::memory) settings_.memory = if_positive(record.first);
  if (record.what == What::cpus) machine_cpus_ = if_positive(record.first);
  if (record.what == What::code_cache_full) code_cache_filled_ = true;
  if (record.what != What::container) return;
  settings_.memory_limit = if_positive(record.first);
  fill(allowed_cpus_, if_positive(record.second));
}

void JvmEvents::add_collectors(const Record& record) {
  has_gc_data_ = true;
  for (const model::Name name : {record.name, record.what == What::configuration ? record.note : nullptr}) {
    if (!name) continue;
    collector_.consider(*name);
    if (name->starts_with("ZGC M") || *name == "Shenandoah Young") subject_.generational = true;
    // The cycles of Shenandoah have that name in both modes.
    if (*name == "Z" || (*name == "Shenandoah" && record.what == What::configuration)) subject_.generational = false;
  }
}

void JvmEvents::add_safepoint_step(const Record& record, model::Stamp end) {
  if (record.what == What::vm_operation && !record.flag) return;
  if (record.id != safepoint_.id) safepoint_ = {record.id, -1};
  if (record.what == What::safepoint_begin) safepoint_.start = record.start;
  if (record.what == What::safepoint_reached) safepoint_.reached = record.end();
  if (record.what == What::vm_operation) safepoint_.operation = record.name;
  if (record.what != What::safepoint_end || safepoint_.start < 0 || safepoint_.start > record.end()) return;
  const auto since_start = [&](std::int64_t time) {
    return WallTime::from_ns(std::max<std::int64_t>(0, time - safepoint_.start));
  };
  sink_.on_stop({end, since_start(record.end()),
                 safepoint_.reached ? std::optional{since_start(*safepoint_.reached)} : std::nullopt,
                 safepoint_.operation});
}

void JvmEvents::add_heap(const Record& record, model::Stamp end) {
  if (!record.name || record.first < 0) return;
  if (*record.name == "Before GC") {
    // Those of concurrent cycles that never ended would pile up.
    if (heap_before_.size() > 64) heap_before_.erase(heap_before_.begin());
    heap_before_[record.id] = record.first;
  } else if (const auto before = heap_before_.extract(record.id)) {
    // Young collections run inside the concurrent cycles of G1 and CMS, and only they show how the heap grew.
    const bool overlapped = record.id < last_heap_id_ && collector_.get() != model::Collector::zgc;
    last_heap_id_ = std::max(last_heap_id_, record.id);
    if (overlapped) return;
    const Collection& known = collection(record.id);
    sink_.on_heap({.end = end,
                   .before = before.mapped(),
                   .after = record.first,
                   .capacity = if_positive(record.second),
                   .gc_id = record.id,
                   .whole = (known.whole && !known.is_of_one_generation) || known.is_mixed,
                   .is_full = known.is_full,
                   .is_mixed = known.is_mixed,
                   .trigger = known.cause,
                   .paused = known.paused,
                   .detail = &known.detail});
  }
}

const JvmEvents::Collection& JvmEvents::collection(std::int64_t id) const {
  static const Collection unknown;
  const auto found = collections_.find(id);
  return found == collections_.end() ? unknown : found->second;
}

void JvmEvents::note_collection(const Record& record) {
  const bool is_detail = record.what >= What::heap && record.what <= What::concurrent_mode_failure;
  if (record.what != What::collection && record.what != What::pause && !is_detail) return;
  Collection& known = collections_[record.id];
  const std::string_view name = record.name ? std::string_view{*record.name} : "";
  const auto set = [name](model::Sizes& sizes, std::int64_t used, std::int64_t capacity) {
    (name == "Before GC" ? sizes.before : sizes.after) = std::max<std::int64_t>(used, 0);
    if (capacity > sizes.capacity.value_or(0)) sizes.capacity = capacity;
  };
  const auto pool = [&known](model::Pool which) -> model::Sizes& {
    auto& sizes = known.detail[which];
    return sizes ? *sizes : sizes.emplace();
  };
  switch (record.what) {
    case What::collection:
      known.cause = record.note;
      known.is_full = name == "G1Full" || name == "SerialOld" || name == "ParallelOld";
      known.whole = known.is_full || name == "Z" || name == "ZGC Major" || name == "Shenandoah";
      known.is_marking = name == "G1Old" || name == "ConcurrentMarkSweep";
      known.paused = WallTime::from_ns(std::max<std::int64_t>(record.first, 0));
      break;
    case What::pause:
      // Only its pauses say which generation a cycle of Shenandoah is of, as in "Pause Init Mark (Young)".
      if (name.find("(Young") != std::string_view::npos || name.find("(Old") != std::string_view::npos) {
        known.is_of_one_generation = true;
        subject_.generational = true;
      }
      break;
    case What::heap:
      set(known.heap, record.first, record.second);
      break;
    case What::young_pools:
      set(pool(model::Pool::eden), record.first, record.third);
      set(pool(model::Pool::survivor), record.second, 0);
      break;
    case What::metaspace:
      set(pool(model::Pool::metaspace), record.first, record.second);
      break;
    case What::age:
      if (record.first >= 1 && record.first <= std::ssize(known.detail.by_age))
        known.detail.by_age.at(static_cast<std::size_t>(record.first - 1)) = record.second;
      break;
    case What::g1_kind:
      known.is_mixed = name == "Mixed";
      break;
    case What::evacuation_failure:
      known.failure = "evacuation failure";
      break;
    case What::promotion_failure:
      known.failure = "promotion failure";
      break;
    case What::concurrent_mode_failure:
      known.failure = "concurrent mode failure";
      break;
    default:
      break;
  }
}

/// Most collectors give all their pauses one name, though the kinds have little in common.
model::Name JvmEvents::name_of_pause(const Record& pause) {
  if (*pause.name != "GC Pause") return pause.name;
  const Collection& known = collection(pause.id);
  if (known.is_full) return names_.intern("GC Pause (Full)");
  if (known.is_mixed) return names_.intern("GC Pause (Mixed)");
  return known.is_marking ? names_.intern("GC Pause (Marking)") : pause.name;
}

model::Name JvmEvents::failure_of(const Collection& known) {
  if (known.failure.empty()) return nullptr;
  // The event does not say why objects stayed where they were. With this much room left it was not for want of it.
  constexpr int first_release_that_pins = 22;
  const std::int64_t most = settings_.max_heap.value_or(known.heap.capacity.value_or(0));
  const std::int64_t survivors = known.detail[model::Pool::survivor].value_or(model::Sizes{}).after;
  const bool had_room = known.heap.before + survivors < most - (most / 5) && known.heap.after < most / 2;
  const bool pins = runtimes::hotspot::release_of(subject_.version) >= first_release_that_pins;
  return names_.intern(known.failure == "evacuation failure" && pins && had_room ? model::pinned_failure
                                                                                 : known.failure);
}

void JvmEvents::add_pause(std::span<const Record* const> records, model::Stamp end) {
  constexpr std::size_t events_before_cpu_time = 8;
  const Record& record = *records.front();
  const Collection& known = collection(record.id);
  const std::string_view name = record.name ? std::string_view{*record.name} : "";
  model::PauseEvent pause{end, WallTime::from_ns(record.duration), gc_id_of(record), record.name, nullptr, known.cause};
  pause.is_full = known.is_full || name.starts_with("Pause Full");
  pause.failure = failure_of(known);
  pause.ends_marking = runtimes::hotspot::ends_a_marking(name);
  if (name.starts_with("Pause Degenerated")) pause.failure = names_.intern("degenerated cycle");
  for (const Record* later : records.subspan(1).first(std::min(records.size() - 1, events_before_cpu_time))) {
    if (later->what == What::pause) break;
    if (later->what == What::pause_cpu && later->id == record.id && later->first >= 0 && later->second >= 0)
      pause.cpu = {CpuTime::from_ns(later->first), CpuTime::from_ns(later->second)};
  }
  has_gc_data_ = true;
  sink_.on_pause(pause);
}

void JvmEvents::add_next(std::span<const Record* const> records, const Header& header) {
  const Record& record = *records.front();
  const model::Stamp end = header.stamp(record.end());
  const WallTime duration = WallTime::from_ns(record.duration);
  if (MemoryEvents::takes(record.what))
    return memory_.add(record, end, collector_.get() == model::Collector::zgc && subject_.generational != true, sink_);
  switch (record.what) {
    case What::pause:
      add_pause(records, end);
      break;
    case What::collection:
      add_collectors(record);
      if (record.note) sink_.on_collection(end, record.note);
      if (record.first >= 0 && record.second >= 0)
        sink_.on_pause_sum(end, WallTime::from_ns(record.first), WallTime::from_ns(record.second));
      break;
    case What::configuration:
      add_collectors(record);
      break;
    case What::heap:
      add_heap(record, end);
      break;
    case What::stall:
      sink_.on_stall(end, duration);
      break;
    case What::safepoint_begin:
    case What::safepoint_reached:
    case What::safepoint_end:
    case What::vm_operation:
      add_safepoint_step(record, end);
      break;
    case What::jvm:
      if (record.first > 0 && record.first < (1 << 30)) subject_.pid = static_cast<int>(record.first);
      break;
    case What::data_loss:
      lost_events_ = true;
      break;
    default:
      break;
  }
}

void JvmEvents::add(Records& records, const Header& header) {
  collections_.clear();
  for (const Record& record : records.others) {
    note_collection(record);
    note_setting(record);
  }
  std::vector<PhaseRecord>& phases = records.workers;
  std::vector<const Record*> in_order;
  std::vector<Record> sampled;
  for (Record& record : records.others) {
    if (record.what == What::pause) record.name = name_of_pause(record);
    if (is_phase(record.what)) phases.push_back(PhaseRecord::of(record));
    if (record.what >= What::system_gc && record.what <= What::old_object) {
      sampled.push_back(record);
    } else if (needs_order(record.what)) {
      in_order.push_back(&record);
    }
  }
  samples_.add(sampled, header, sink_);
  for (PhaseRecord& orphan : orphans_) {
    if (!std::exchange(orphan.is_of_last_chunk, true)) phases.push_back(orphan);
  }

  // Each thread's events reach the file in batches.
  std::ranges::stable_sort(in_order, {}, [](const Record* record) { return std::pair{record->end(), record->what}; });
  for (std::size_t i = 0; i < in_order.size(); ++i) add_next(std::span{in_order}.subspan(i), header);
  memory_.flush(sink_);

  const auto visit = [&](const PhaseRecord& root, std::span<const model::PhaseRow> rows) {
    sink_.on_phases(
        {header.stamp(root.end()), rows, model::RowSource::lines, gc_id_of(root), collection(root.id).cause});
  };
  orphans_ = nest_phases(phases, {[&](const PhaseRecord& root) { return sink_.wants_each_worker(root.id); }, visit});
}

void JvmEvents::finish(model::RunFacts& facts) const {
  facts.subject = subject_;
  facts.subject.collector = collector_.get();
  facts.settings = settings_;
  facts.code_cache_filled = code_cache_filled_;
  if (const auto cpus = allowed_cpus_ ? allowed_cpus_ : machine_cpus_; cpus && *cpus < 100'000)
    facts.cpus = static_cast<int>(*cpus);
  samples_.finish(facts);
  facts.has_gc_data = has_gc_data_ || !facts.samples.sites.empty();
  facts.lost_events |= lost_events_;
  if (lost_events_) {
    facts.warnings.push_back(
        model::notes::events_lost.worded("The JVM dropped events while it recorded, so pauses may be missing. Larger "
                                         "buffers help: -XX:FlightRecorderOptions:memorysize=64m."));
  }
}

}  // namespace gcmeter::sources::jfr
