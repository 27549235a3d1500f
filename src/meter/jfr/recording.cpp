#include "meter/jfr/recording.hpp"

#include <algorithm>
#include <cerrno>
#include <limits>

#include "meter/jfr/encoder.hpp"
#include "meter/jfr/metadata.hpp"

namespace gcmeter::detail::jfr {
namespace {

constexpr int format_version = 1;
constexpr std::size_t dropped_width = 9;
/// Kept free under the cap for the last CPU times.
constexpr std::uint64_t closing_reserve = 4096;
/// The JDK's tools show this as N/A.
constexpr std::int64_t unknown_time = std::numeric_limits<std::int64_t>::min();

std::uint32_t gc_id(std::optional<std::uint64_t> cycle_id) {
  return cycle_id ? static_cast<std::uint32_t>(*cycle_id % formats::jfr::no_gc_id) : formats::jfr::no_gc_id;
}

}  // namespace

Recording::Recording(Recorder& recorder, const Options& options)
    : recorder_{recorder},
      file_{options.jfr_path},
      max_bytes_{std::clamp<std::uint64_t>(options.jfr_max_bytes, 64 << 10U, 1 << 30U)} {
  std::string events;
  const auto& phases = recorder.layout.phases;
  for (std::size_t i = 0; i < phases.size(); ++i) {
    const auto parent = static_cast<std::uint32_t>(phases[i].parent.value_or(std::numeric_limits<std::size_t>::max()));
    put_event(events, Type::phase_definition, 0, i, parent, phases[i].name, phases[i].kind == Kind::pause);
  }
  put_event(events, Type::recording, 0, format_version, ::getpid(), program_invocation_short_name, options.runtime,
            Padded{0, dropped_width});
  error_ = file_.begin(events);
  began_ns_ = monotonic_ns();
  dropped_field_ = file_.used() - dropped_width;
}

void Recording::encode(const PhaseEvent& event) {
  const Layout::Phase& phase = recorder_.layout.phases[event.phase];
  const auto outermost = static_cast<std::size_t>(phase.kind == Kind::pause ? Type::pause : Type::concurrent);
  const std::int64_t start = ticks(event.net_began);
  put_event(pending_, outermost + std::min(phase.level, deepest_level), start, event.net, gc_id(event.cycle_id),
            phase.name);
  put_event(pending_, Type::phase, start, event.net, gc_id(event.cycle_id), event.phase,
            event.gross.value_or(unknown_time), event.gross ? event.net_began - event.began : unknown_time);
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

void Recording::encode(const StallEvent& event) {
  put_event(pending_, Type::stall, ticks(event.began), event.duration);
}

void Recording::encode(const CpuReading& cpu) {
  const std::int64_t now = ticks(monotonic_ns());
  for (const GroupUsage& group : cpu.groups) {
    if (!group.in_use || group.unreadable) continue;
    put_event(pending_, Type::group_cpu, now, group.name.data(), group.gc, group.threads, group.cpu.ns(),
              group.operations.ns());
  }
  put_event(pending_, Type::process_cpu, now, cpu.process ? cpu.process->ns() : unknown_time, cpu.operations.ns(),
            cpu.complete);
}

bool Recording::write_pending(std::uint64_t reserve) {
  const bool fits = file_.used() + pending_.size() + (2 * ChunkFile::padding_size) + reserve <= max_bytes_;
  if (fits && !error_) error_ = file_.append(pending_, max_bytes_);
  pending_.clear();
  full_ |= !fits;
  return fits && !error_;
}

void Recording::flush(const CpuReading& cpu) {
  std::size_t unwritten = 0;
  const auto write = [&] {
    if (full_ || !write_pending(closing_reserve)) recorder_.events.count_dropped(unwritten);
    unwritten = 0;
  };
  recorder_.events.drain([&](const Event& event) {
    ++unwritten;
    if (full_ || error_) return;
    std::visit([this](const auto& each) { encode(each); }, event);
    if (pending_.size() >= 16384) write();
  });
  if (const std::int64_t now = monotonic_ns(); now >= next_cpu_ns_ && !full_) {
    encode(cpu);
    next_cpu_ns_ = now + 1'000'000'000;
  }
  write();
  update_header();
}

void Recording::update_header() {
  if (file_.used() == 0) return;
  std::error_code error = file_.set_duration(ticks(monotonic_ns()));
  if (const std::int64_t dropped = recorder_.events.dropped(); !error && dropped != dropped_written_) {
    std::string field;
    put(field, Padded{static_cast<std::uint64_t>(dropped), dropped_width});
    error = file_.overwrite(dropped_field_, field);
    dropped_written_ = dropped;
  }
  if (!error_) error_ = error;
}

void Recording::close(const CpuReading& cpu) {
  next_cpu_ns_ = std::numeric_limits<std::int64_t>::max();
  flush(cpu);
  encode(cpu);
  write_pending(0);
  update_header();
  const std::error_code error = file_.close();
  if (!error_) error_ = error;
}

}  // namespace gcmeter::detail::jfr
