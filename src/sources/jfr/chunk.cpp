#include "sources/jfr/chunk.hpp"

#include <algorithm>
#include <array>

#include "formats/jfr.hpp"
#include "sources/input/stream.hpp"

namespace gcmeter::sources::jfr {
namespace {

namespace format = formats::jfr;

/// The names of the fields that fill a record's `name`, `note`, `first` and `second`. A time has a '@' before its name.
struct Wanted {
  std::string_view event;
  What what;
  std::string_view name = "name";
  std::string_view note{};
  std::string_view first{};
  std::string_view second{};
  std::string_view third{};
};

constexpr auto wanted_events = std::to_array<Wanted>({
    {"jdk.GarbageCollection", What::collection, "name", "cause", "@sumOfPauses", "@longestPause"},
    {"jdk.GCPhasePause", What::pause},
    {"jdk.GCPhasePauseLevel", What::pause_part},
    {"jdk.GCPhaseConcurrent", What::concurrent},
    {"jdk.GCPhaseConcurrentLevel", What::concurrent_part},
    {"jdk.GCPhaseParallel", What::worker},
    {"jdk.GCHeapSummary", What::heap, "when", "", "heapUsed", "heapSpace.committedSize"},
    {"jdk.G1HeapSummary", What::young_pools, "when", "", "edenUsedSize", "survivorUsedSize", "edenTotalSize"},
    {"jdk.PSHeapSummary", What::young_pools, "when", "", "edenSpace.used", "fromSpace.used", "edenSpace.size"},
    {"jdk.MetaspaceSummary", What::metaspace, "when", "", "metaspace.used", "metaspace.committed"},
    {"jdk.TenuringDistribution", What::age, "", "", "age", "size"},
    {"jdk.G1GarbageCollection", What::g1_kind, "type"},
    {"jdk.PromotionFailed", What::promotion_failure},
    {"jdk.ConcurrentModeFailure", What::concurrent_mode_failure},
    {"jdk.BooleanFlag", What::switch_flag, "name", "origin"},
    {"jdk.UnsignedLongFlag", What::number_flag, "name", "origin", "value"},
    {"jdk.UnsignedIntFlag", What::number_flag, "name", "origin", "value"},
    {"jdk.IntFlag", What::number_flag, "name", "origin", "value"},
    {"jdk.PhysicalMemory", What::memory, "", "", "totalSize"},
    {"jdk.ContainerConfiguration", What::container, "", "", "memoryLimit", "effectiveCpuCount"},
    {"jdk.CPUInformation", What::cpus, "", "", "hwThreads"},
    {"jdk.CodeCacheFull", What::code_cache_full},
    {"jdk.ResidentSetSize", What::resident_size, "", "", "size"},
    {"jdk.DirectBufferStatistics", What::direct_buffers, "", "", "memoryUsed", "count", "maxCapacity"},
    {"jdk.NativeMemoryUsage", What::tracked_memory, "type", "", "committed"},
    {"jdk.ContainerMemoryUsage", What::container_use, "", "", "memoryUsage"},
    {"jdk.JavaThreadStatistics", What::java_threads, "", "", "activeCount"},
    {"jdk.SystemGC", What::system_gc, "stackTrace"},
    {"jdk.ObjectAllocationSample", What::allocation_sample, "stackTrace", "objectClass", "weight"},
    {"jdk.ObjectAllocationInNewTLAB", What::allocation_buffer, "stackTrace", "objectClass", "tlabSize"},
    {"jdk.ObjectAllocationOutsideTLAB", What::allocation_buffer, "stackTrace", "objectClass", "allocationSize"},
    {"jdk.OldObjectSample", What::old_object, "stackTrace", "object", "@allocationTime"},
    {"jdk.GCCPUTime", What::pause_cpu, "", "", "@userTime", "@systemTime"},
    {"jdk.EvacuationFailed", What::evacuation_failure},
    {"jdk.ZAllocationStall", What::stall},
    {"jdk.SafepointBegin", What::safepoint_begin},
    {"jdk.SafepointStateSynchronization", What::safepoint_reached},
    {"jdk.SafepointWaitBlocked", What::safepoint_reached},
    {"jdk.SafepointEnd", What::safepoint_end},
    {"jdk.ExecuteVMOperation", What::vm_operation, "operation"},
    {"jdk.GCConfiguration", What::configuration, "oldCollector", "youngCollector"},
    {"jdk.JVMInformation", What::jvm, "jvmVersion", "", "pid"},
    {"jdk.DataLoss", What::data_loss},
    {"gcmeter.Recording", What::host, "name", "runtime", "pid", "droppedEvents", "writeError"},
    {"gcmeter.Host", What::host_details, "version", "", "maxHeap"},
    {"gcmeter.EarlierCycles", What::host_earlier_cycles, "name", "", "cycles", "objects"},
    {"gcmeter.CycleMemory", What::host_memory, "", "", "capacity", "allocated", "objects"},
    {"gcmeter.Pool", What::host_pool, "name", "", "before", "after", "capacity"},
    {"gcmeter.PhaseDefinition", What::host_definition, "name", "", "parentId"},
    {"gcmeter.Phase", What::host_phase, "", "cause", "@gross", "@reach"},
    {"gcmeter.WorkerPhase", What::host_worker, "name", "", "items"},
    {"gcmeter.AllocationStall", What::stall},
    {"gcmeter.GroupCPUTime", What::host_group_cpu, "name", "", "@cpuTime", "@gcOperations"},
    {"gcmeter.ProcessCPUTime", What::host_process_cpu, "", "", "@cpuTime", "@gcOperations"},
});

const Wanted* find_wanted(std::string_view name) {
  if (name.size() > 6 && name.substr(name.size() - 6).starts_with("Level")) name.remove_suffix(1);
  const auto* const found = std::ranges::find(wanted_events, name, &Wanted::event);
  return found == wanted_events.end() ? nullptr : found;
}

/// Names of collectors, causes and operations are pooled as records of one string.
bool is_pooled_name(const Type& type) {
  if (type.shape == Type::Shape::text) return true;
  const Field* only = type.fields.size() == 1 && type.name != "jdk.types.Symbol" ? type.fields.data() : nullptr;
  return only != nullptr && only->type != nullptr && only->type->shape == Type::Shape::text && !only->is_array &&
         !only->is_pooled;
}

/// `path` is the field's name, after those of any records that it is in.
Step step_for(const Field& field, std::string_view path, const Wanted& wanted) {
  using enum Step::Read;
  Step step{&field};
  step.limit = (std::int64_t{1} << 59) / std::max<std::int64_t>(field.unit_ns, 1);
  if (!field.type || field.is_array) return step;
  step.width = field.type->width;
  if (field.is_pooled) step.read = skip_key;
  const auto map = [&](std::string_view name, std::int64_t Record::* member) {
    const bool is_time = name.starts_with('@');
    if (field.type->shape != Type::Shape::integer || field.is_pooled || path != name.substr(is_time ? 1 : 0)) return;
    step.number = member;
    step.read = is_time ? time : number;
  };
  map("@startTime", &Record::start);
  map("@duration", &Record::duration);
  map("gcId", &Record::id);
  map("safepointId", &Record::id);
  map("gcWorkerId", &Record::worker);
  map("phaseId", &Record::phase);
  map(wanted.first, &Record::first);
  map(wanted.second, &Record::second);
  map(wanted.third, &Record::third);
  const bool is_text = field.is_pooled ? is_pooled_name(*field.type) : field.type->shape == Type::Shape::text;
  if (is_text && (path == wanted.name || path == wanted.note)) {
    step.read = text;
    step.text = path == wanted.note ? &Record::note : &Record::name;
  } else if (path == wanted.name && field.is_pooled && field.type->name == "jdk.types.StackTrace") {
    step.read = stack;
  } else if (path == wanted.note && field.is_pooled && Stacks::keeps(*field.type)) {
    step.read = class_name;
  } else if (field.type->name == "boolean" && !field.is_pooled && field.name != "blocking") {
    step.read = flag;
  }
  return step;
}

void add_steps(const Field& field, const Wanted& wanted, std::vector<Step>& steps) {
  const bool is_inline_record =
      field.type != nullptr && field.type->shape == Type::Shape::record && !field.is_pooled && !field.is_array;
  if (!is_inline_record) return steps.push_back(step_for(field, field.name, wanted));
  for (const Field& inner : field.type->fields) steps.push_back(step_for(inner, field.name + '.' + inner.name, wanted));
}

/// A JVM writes all 15 rows of its age table, and most are empty.
bool says_something(const Record& record) {
  return record.start >= 0 && record.duration >= 0 && (record.what != What::age || record.second > 0);
}

/// Growing by copying would cost more than decoding does. What is reserved and not used costs nothing.
template <class Item>
void make_room(std::vector<Item>& list, std::size_t count) {
  if (count <= list.capacity()) return;
  list.reserve(2 * count);
  input::prefer_huge_pages(list.data(), list.capacity() * sizeof(Item));
}

}  // namespace

void ChunkDecoder::read_metadata(Cursor event) {
  for (int field = 0; field < 3; ++field) event.integer();  // Its start, duration and id.
  const std::string_view bytes = Cursor{event}.take(event.left());
  if (bytes == metadata_bytes_) return;
  Types types{event};
  plans_.clear();
  plans_of_low_ids_.fill(nullptr);
  types_ = std::move(types);
  metadata_bytes_ = bytes;
  for (const auto& [id, type] : types_.all()) {
    if (type.shape == Type::Shape::text) string_type_ = id;
    const Wanted* wanted = find_wanted(type.name);
    if (!wanted) continue;
    Plan& plan = plans_[id] = {wanted->what};
    for (const Field& field : type.fields) add_steps(field, *wanted, plan.steps);
    // Each event has its size, so the fields after the last that is used need not even be skipped.
    while (!plan.steps.empty() && plan.steps.back().read <= Step::Read::skip_key) plan.steps.pop_back();
    if (id < plans_of_low_ids_.size()) plans_of_low_ids_.at(id) = &plan;
  }
}

const ChunkDecoder::Plan* ChunkDecoder::plan_for(std::uint64_t type) const {
  if (type < plans_of_low_ids_.size()) return plans_of_low_ids_.at(type);
  const auto found = plans_.find(type);
  return found == plans_.end() ? nullptr : &found->second;
}

void ChunkDecoder::read_pools(Cursor event) {
  for (int field = 0; field < 3; ++field) event.integer();  // Its start, duration and distance to the one before.
  event.take(1);
  for (std::size_t pools = event.count(); pools > 0; --pools) {
    const std::uint64_t id = event.integer();
    const Type* type = types_.find(id);
    std::size_t entries = event.count();
    if (!type && entries > 0) throw Damage{"a constant pool has an unknown type"};
    auto* const pool = entries > 0 && is_pooled_name(*type) ? &pools_[id] : nullptr;
    const bool is_of_stacks = entries > 0 && Stacks::keeps(*type);
    for (; entries > 0; --entries) {
      const std::uint64_t key = event.integer();
      if (is_of_stacks) stacks_.add(*type, key, event);
      if (pool) {
        (*pool)[key] = {read_text(event)};
      } else {
        skip_value(event, *type);
      }
    }
  }
}

model::Name ChunkDecoder::name_of(std::string_view text) {
  // Shenandoah indents the names of its phases.
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  return text.empty() ? nullptr : names_.intern(text);
}

model::Name ChunkDecoder::name_of(const Text& text) {
  return text.key ? pooled_name(string_type_, *text.key) : name_of(std::string_view{text.text});
}

model::Name ChunkDecoder::pooled_name(std::uint64_t type, std::uint64_t key) {
  auto& pool = pools_[type];
  const auto found = pool.find(key);
  if (found == pool.end() || (type == string_type_ && found->second.value.key)) return nullptr;
  if (!found->second.name) found->second.name = name_of(found->second.value);
  return found->second.name;
}

std::int64_t ChunkDecoder::value_of(std::uint64_t raw, const Step& step, const Header& header) {
  const std::int64_t value = step.width == 4 ? static_cast<std::int32_t>(raw) : static_cast<std::int64_t>(raw);
  if (value < 0 || value >= step.limit) return -1;
  if (step.read != Step::Read::time) return value;
  return step.field->unit_ns > 0 ? value * step.field->unit_ns : header.to_ns(value);
}

/// The cursor stays in registers only as long as no function that is not inlined gets its address.
void ChunkDecoder::read_event(Cursor event, const Plan& plan, const Header& header, Record& record) {
  using enum Step::Read;
  for (const Step& step : plan.steps) {
    const Field& field = *step.field;
    if (step.read == number || step.read == time) {
      record.*step.number = value_of(event.integer(step.width), step, header);
    } else if (step.read == skip_key) {
      event.integer();
    } else if (step.read == stack) {
      record.name = &stacks_.frames(*field.type, event.integer());
    } else if (step.read == class_name) {
      const std::uint64_t key = event.integer();
      record.note = &stacks_.class_name(*field.type, key);
      if (record.what == What::old_object) record.chain = stacks_.keep(stacks_.referrers(*field.type, key));
    } else if (step.read == flag) {
      record.flag = event.big_endian(1) != 0;
    } else if (step.read == text && field.is_pooled) {
      record.*step.text = pooled_name(field.type->id, event.integer());
    } else if (const auto plain = step.read == text ? take_utf8(event) : std::nullopt) {
      record.*step.text = name_of(*plain);
    } else {
      Cursor rest = event;
      if (step.read == text) record.*step.text = name_of(read_text(rest));
      if (step.read == skip) skip_field(rest, field);
      event = rest;
    }
  }
}

void ChunkDecoder::keep(Record& record, Records& records) {
  if (is_phase(record.what) && !record.name) record.name = names_.intern("?");
  if (record.what == What::worker) return records.workers.push_back(PhaseRecord::of(record));
  records.others.push_back(record);
}

std::optional<std::string> ChunkDecoder::decode(std::string_view chunk, const Header& header, Records& records) {
  std::optional<std::string> damage;
  const auto attempt = [&](const auto& action) {
    try {
      action();
    } catch (const Damage& error) {
      if (!damage) damage = error.what();
    }
  };

  // The header's offsets are stale in a chunk that was not finished, so the events themselves are searched.
  std::optional<Cursor> metadata;
  std::vector<Cursor> checkpoints;
  std::size_t events = 0;
  const std::size_t end = for_each_event(chunk, header.compressed, [&](std::uint64_t type, const Cursor& event) {
    ++events;
    if (type == format::metadata_type) metadata = event;
    if (type == format::checkpoint_type) checkpoints.push_back(event);
  });
  stacks_.clear();
  if (metadata) attempt([&] { read_metadata(*metadata); });
  if (types_.all().empty()) return damage.value_or("it ends before the description of its events");
  constexpr std::size_t smallest_wanted_event = 10;
  make_room(records.workers, std::min(events, chunk.size() / smallest_wanted_event));
  make_room(records.others, std::min(events, chunk.size() / smallest_wanted_event));
  if (header.finished) pools_.clear();
  for (const Cursor& checkpoint : checkpoints) attempt([&] { read_pools(checkpoint); });

  for_each_event(chunk, header.compressed, [&](std::uint64_t type, const Cursor& event) {
    const Plan* const plan = plan_for(type);
    if (!plan) return;
    attempt([&] {
      Record record{plan->what};
      read_event(event, *plan, header, record);
      if (says_something(record)) keep(record, records);
    });
  });
  if (!damage && end < chunk.size()) damage = "an event has an impossible size";
  return damage;
}

}  // namespace gcmeter::sources::jfr
