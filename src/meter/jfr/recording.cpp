#include "meter/jfr/recording.hpp"

#include <algorithm>
#include <cerrno>
#include <limits>

#include "jfr_writer/encoder.hpp"
#include "meter/jfr/metadata.hpp"

namespace gcmeter::detail::jfr {
namespace {

using jfr_writer::put_event;

constexpr int format_version = 1;
constexpr std::size_t dropped_width = 9;
/// Kept free in a file for its last CPU times.
constexpr std::size_t closing_reserve = 2560;
constexpr std::size_t batch_bytes = 2048;
constexpr std::int64_t second_ns = 1'000'000'000;
/// The JDK's tools show this as N/A.
constexpr std::int64_t unknown_time = std::numeric_limits<std::int64_t>::min();

std::uint32_t gc_id(std::optional<std::uint64_t> cycle_id) {
  return cycle_id ? static_cast<std::uint32_t>(*cycle_id % formats::jfr::no_gc_id) : formats::jfr::no_gc_id;
}

std::int64_t or_unknown(std::optional<std::uint64_t> number) {
  return number ? static_cast<std::int64_t>(*number) : unknown_time;
}

}  // namespace

Recording::Recording(Recorder& recorder, const Options& options)
    : recorder_{recorder},
      options_{options},
      metadata_{metadata_event()},
      files_{options.jfr_path, std::clamp<std::uint64_t>(options.jfr_max_bytes, 64 << 10U, 1 << 30U)} {
  error_ = begin_file(recorder.cpu.read());
}

/// All that a file needs to stand alone. It ends in the two fields that `update_header` writes over.
std::string Recording::opening_events(const CpuReading& cpu) const {
  const std::int64_t now = file_began_ns_ ? ticks(monotonic_ns()) : 0;
  std::string events = file_began_ns_ ? cpu_events(cpu) : "";
  const Layout& layout = recorder_.layout;
  for (std::size_t i = 0; i < layout.phases.size(); ++i) {
    const Layout::Phase& phase = layout.phases[i];
    const auto parent = static_cast<std::uint32_t>(phase.parent.value_or(std::numeric_limits<std::size_t>::max()));
    put_event(events, Type::phase_definition, now, i, parent, phase.name, phase.kind == Kind::pause);
  }
  for (std::size_t i = 0; i < layout.collectors.size() && !file_began_ns_; ++i) {
    const CollectorOptions& collector = layout.collector_options[i];
    put_event(events, Type::earlier_cycles, now, layout.collectors[i], collector.earlier_cycles,
              collector.earlier_objects);
  }
  put_event(events, Type::host, now, options_.runtime_version, options_.max_heap_bytes);
  const jfr_writer::Padded nothing{0, dropped_width};
  put_event(events, Type::recording, now, format_version, ::getpid(),
            options_.program.empty() ? program_invocation_short_name : options_.program.c_str(), options_.runtime,
            nothing, nothing);
  return events;
}

std::error_code Recording::begin_file(const CpuReading& cpu) {
  const std::int64_t now = monotonic_ns();
  const std::int64_t origin =
      std::chrono::nanoseconds{std::chrono::system_clock::now().time_since_epoch()}.count() - ticks(now);
  // Once the clock has been set, true dates matter more than that the files read as one run.
  if (std::abs(origin - origin_epoch_ns_) > second_ns) origin_epoch_ns_ = origin;
  if (jfr_writer::ChunkFile& last = files_.current(); file_began_ns_) {
    if (const std::string closing = cpu_events(cpu); last.fits(closing.size())) std::ignore = last.append(closing);
    update_header();
  }
  const std::string events = opening_events(cpu);
  if (const auto error =
          files_.begin({origin_epoch_ns_, file_began_ns_ ? ticks(monotonic_ns()) : 0, metadata_, events}))
    return error;
  file_began_ns_ = now;
  losses_field_ = files_.current().used() - (2 * dropped_width);
  dropped_before_file_ = dropped_written_;
  return {};
}

void Recording::encode(const PhaseEvent& event) {
  const Layout::Phase& phase = recorder_.layout.phases[event.phase];
  const auto outermost = static_cast<std::size_t>(phase.kind == Kind::pause ? Type::pause : Type::concurrent);
  const std::int64_t start = ticks(event.net_began);
  put_event(pending_, outermost + std::min(phase.level, deepest_level), start, event.net, gc_id(event.cycle_id),
            phase.name);
  put_event(pending_, Type::phase, start, event.net, gc_id(event.cycle_id), event.phase,
            event.gross.value_or(unknown_time), event.gross ? event.net_began - event.began : unknown_time,
            event.cause.data(), event.whole_heap);
}

void Recording::encode(const WorkerEvent& event) {
  const Layout::Row& row = recorder_.layout.rows[event.row];
  const std::int64_t duration = event.figures.time.ns();
  put_event(pending_, Type::parallel, ticks(event.began), duration, gc_id(event.cycle_id), event.worker, row.name);
  put_event(pending_, Type::worker, ticks(event.began), duration, gc_id(event.cycle_id), row.phase, event.worker,
            row.name, event.figures.items);
}

void Recording::encode(const CycleEvent& event) {
  put_event(pending_, Type::collection, ticks(event.began), event.duration, gc_id(event.cycle_id),
            recorder_.layout.collectors[event.collector], event.cause.data(), event.paused, event.longest_pause);
}

void Recording::encode(const HeapEvent& event) {
  put_event(pending_, Type::heap_summary, ticks(event.began), gc_id(event.cycle_id), "Before GC", event.use.before);
  put_event(pending_, Type::heap_summary, ticks(event.ended), gc_id(event.cycle_id), "After GC", event.use.after);
}

void Recording::encode(const MemoryEvent& event) {
  put_event(pending_, Type::cycle_memory, ticks(event.ended), gc_id(event.cycle_id), event.whole_heap,
            or_unknown(event.memory.capacity), or_unknown(event.memory.allocated),
            or_unknown(event.memory.objects_collected));
}

void Recording::encode(const PoolEvent& event) {
  constexpr std::array<std::string_view, pool_kinds> names{"eden", "survivor", "old", "humongous", "metaspace"};
  put_event(pending_, Type::pool, ticks(event.ended), gc_id(event.cycle_id), names.at(event.pool), event.use.before,
            event.use.after, or_unknown(event.use.capacity));
}

void Recording::encode(const StallEvent& event) {
  put_event(pending_, Type::stall, ticks(event.began), event.duration);
}

std::string Recording::cpu_events(const CpuReading& cpu) const {
  const std::int64_t now = ticks(monotonic_ns());
  std::string events;
  for (const GroupUsage& group : cpu.groups) {
    if (!group.in_use || group.unreadable) continue;
    put_event(events, Type::group_cpu, now, group.name.data(), group.gc, group.threads, group.cpu.ns(),
              group.operations.ns());
  }
  put_event(events, Type::process_cpu, now, cpu.process ? cpu.process->ns() : unknown_time, cpu.operations.ns(),
            cpu.complete);
  return events;
}

std::error_code Recording::write_pending(const CpuReading& cpu) {
  const std::string events = std::exchange(pending_, {});
  if (events.empty()) return {};
  if (!files_.current().fits(events.size() + closing_reserve)) {
    if (const auto error = begin_file(cpu)) return error;
  }
  return files_.current().fits(events.size()) ? files_.current().append(events)
                                              : make_error_code(std::errc::file_too_large);
}

void Recording::flush(const CpuReading& cpu) {
  const std::int64_t now = monotonic_ns();
  // A path that was unusable at the start is not tried again: it may have been another writer's.
  if (file_began_ns_) {
    const bool is_old =
        std::chrono::duration<double>{std::chrono::nanoseconds{now - *file_began_ns_}} >= options_.jfr_rotate_after;
    error_ = is_old ? begin_file(cpu) : std::error_code{};
  }
  std::size_t unwritten = 0;
  bool has_failed = !file_began_ns_;
  const auto write = [&] {
    if (const auto error = has_failed ? std::error_code{} : write_pending(cpu)) {
      reason_for_drops_ = error_ = error;
      has_failed = true;
    }
    if (has_failed) recorder_.events.count_dropped(unwritten);
    unwritten = 0;
  };
  recorder_.events.drain([&](const Event& event) {
    ++unwritten;
    if (has_failed) return;
    std::visit([this](const auto& each) { encode(each); }, event);
    if (pending_.size() >= batch_bytes) write();
  });
  write();
  if (now >= next_cpu_ns_ && !has_failed) {
    pending_ = cpu_events(cpu);
    write();
    next_cpu_ns_ = now + second_ns;
  }
  update_header();
}

void Recording::update_header() {
  if (!file_began_ns_) return;
  std::error_code error = files_.current().set_end(ticks(monotonic_ns()));
  if (const std::int64_t dropped = recorder_.events.dropped(); !error && dropped != dropped_written_) {
    std::string fields;
    put(fields, jfr_writer::Padded{static_cast<std::uint64_t>(dropped - dropped_before_file_), dropped_width});
    put(fields, jfr_writer::Padded{static_cast<std::uint64_t>(reason_for_drops_.value()), dropped_width});
    error = files_.current().overwrite(losses_field_, fields);
    dropped_written_ = dropped;
  }
  if (!error_) error_ = error;
}

void Recording::close(const CpuReading& cpu) {
  next_cpu_ns_ = 0;
  flush(cpu);
  // Trimming needs room on the disk for a copy. Without that the file keeps its padding, and is still valid.
  std::ignore = files_.current().trim();
  files_.current().unlock();
}

}  // namespace gcmeter::detail::jfr
