#include "meter/hsperf/counters.hpp"

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <string>

#include "core/host_counters.hpp"

namespace gcmeter::detail {
namespace {

namespace names = core::host_counters;
using enum CounterFile::Units;
using enum CounterFile::Variability;

std::string collector_counter(std::size_t slot, std::string_view field) {
  return "sun.gc.collector." + std::to_string(slot) + '.' + std::string{field};
}

std::string own_counter(std::size_t slot, std::string_view field) {
  return std::string{names::collector_prefix}.append(std::to_string(slot)).append(field);
}

void publish_cpu(CounterFile& file, const CpuReading& cpu) {
  CpuTime hotspots_total;
  for (std::size_t i = 0; i < cpu.groups.size(); ++i) {
    const GroupUsage& group = cpu.groups[i];
    if (!group.in_use || group.unreadable) continue;
    const std::string name = group.name.data();
    if (i <= static_cast<std::size_t>(groups::vm)) file.set("sun.threads.cpu_time." + name, group.cpu.ns(), ticks);
    if (i <= static_cast<std::size_t>(groups::gc_service)) hotspots_total += group.cpu;
    const auto own = [&](std::string_view field) {
      return std::string{names::group_prefix}.append(name).append(field);
    };
    file.set(own(names::group_is_gc), group.gc ? 1 : 0, none, constant);
    file.set(own(names::group_threads), group.threads, events);
    file.set(own(names::group_operations), group.operations.ns(), ticks);
    // Last, since a reader knows a group by this one.
    file.set(own(names::group_cpu), group.cpu.ns(), ticks);
  }
  file.set("sun.threads.total_gc_cpu_time", hotspots_total.ns(), ticks);
  file.set(names::gc_operations, cpu.operations.ns(), ticks);
  file.set(names::gc_total, CpuUsage{cpu}.gc_total().ns(), ticks);
}

void publish_summary(CounterFile& file, std::string_view prefix, const core::Distribution& times) {
  const std::string name{prefix};
  const std::int64_t count = times.count();
  if (count > 0) {
    file.set(name + ".max", times.quantile(1000), ticks);
    file.set(name + ".p50", times.quantile(500), ticks, variable);
    file.set(name + ".p99", times.quantile(990), ticks, variable);
  }
  file.set(name + ".total", times.total(), ticks);
  file.set(name + ".count", count, events);
}

void publish_pauses(CounterFile& file, const Recorder& recorder) {
  for (std::size_t slot = 0; slot < recorder.collectors.size(); ++slot) {
    const Recorder::Collector& collector = recorder.collectors[slot];
    const auto uptime = [&](std::int64_t ns) { return std::max<std::int64_t>(0, ns - recorder.created_ns); };
    file.set(collector_counter(slot, "invocations"), collector.pauses, events);
    file.set(collector_counter(slot, "time"), collector.paused_ns, ticks);
    file.set(collector_counter(slot, "lastEntryTime"), uptime(collector.last_pause_began_ns), ticks, variable);
    file.set(collector_counter(slot, "lastExitTime"), uptime(collector.last_pause_ended_ns), ticks, variable);
    file.set(own_counter(slot, names::collector_cycles), collector.cycles.count(), events);
    file.set(own_counter(slot, names::collector_paused), collector.paused_ns, ticks);
    file.set(own_counter(slot, names::collector_longest), collector.longest_pause_ns.get(), ticks);
    if (const auto objects = recorder.objects_collected(slot))
      file.set(own_counter(slot, names::collector_objects), *objects, events);
  }
  publish_summary(file, names::pauses, recorder.pauses);
  publish_summary(file, names::stalls, recorder.stalls);
  // As from JDK 17, safepointTime leaves out the time to reach the safepoint.
  file.set(names::without_gross, recorder.pause_without_gross ? 1 : 0, none);
  file.set("sun.rt.safepoints", recorder.pauses.count(), events);
  file.set("sun.rt.safepointSyncTime", recorder.reaching_ns, ticks);
  file.set("sun.rt.safepointTime", recorder.at_safepoint_ns, ticks);
}

}  // namespace

void publish_constants(CounterFile& file, const Recorder& recorder, const Options& options) {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  file.set("sun.os.hrt.frequency", 1'000'000'000, hertz, constant);
  file.set("sun.rt.createVmBeginTime", now / std::chrono::milliseconds{1}, none, constant);
  // The first digit says that it does not take attach requests, whose SIGQUIT would kill it.
  file.set_constant("sun.rt.jvmCapabilities", std::string(64, '0'));
  // Not the arguments, which may hold secrets.
  file.set_constant("sun.rt.javaCommand",
                    options.program.empty() ? program_invocation_short_name : options.program.c_str());
  file.set_constant("java.rt.vmArgs", "");
  file.set_constant("java.rt.vmFlags", "");
  file.set_constant(names::runtime, options.runtime);
  if (!options.runtime_version.empty()) file.set_constant(names::runtime_version, options.runtime_version);
  if (options.max_heap_bytes > 0)
    file.set("sun.gc.generation.1.maxCapacity", static_cast<std::int64_t>(options.max_heap_bytes), bytes, constant);
  for (std::size_t slot = 0; slot < recorder.collectors.size(); ++slot) {
    file.set_constant(collector_counter(slot, "name"), recorder.layout.collectors[slot]);
    file.set_constant(own_counter(slot, names::collector_name), recorder.layout.collectors[slot]);
    file.set(own_counter(slot, names::collector_earlier),
             static_cast<std::int64_t>(recorder.layout.collector_options[slot].earlier_cycles), events, constant);
  }
  // JDK 8's jstat has no total without a second collector.
  if (recorder.collectors.size() > 1) return;
  file.set(collector_counter(1, "invocations"), 0, events);
  file.set(collector_counter(1, "time"), 0, ticks);
}

void publish_values(CounterFile& file, const Recorder& recorder, const CpuReading& cpu) {
  publish_cpu(file, cpu);
  publish_pauses(file, recorder);
  if (const std::int64_t used = recorder.heap_used; used >= 0) {
    file.set("sun.gc.generation.1.space.0.used", used, bytes, variable);
  }
  if (const std::int64_t capacity = recorder.heap_capacity; capacity >= 0)
    file.set("sun.gc.generation.1.capacity", capacity, bytes, variable);
  file.set(names::cpu_incomplete, cpu.complete ? 0 : 1, none);
  file.set(names::was_off, recorder.control.was_ever_off() ? 1 : 0, none);
  file.set(names::misuses, recorder.control.misuses, events);
  file.set(names::unreadable_clocks, cpu.unreadable_clocks, events);
  file.set(names::over_limit, recorder.control.over_limit, events);
  file.set("sun.os.hrt.ticks", monotonic_ns() - recorder.created_ns, ticks);
  file.set(names::shut_down, recorder.control.is_shut_down() ? 1 : 0, none);
}

}  // namespace gcmeter::detail
