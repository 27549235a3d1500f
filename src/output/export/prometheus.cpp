#include "output/export/prometheus.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/text.hpp"
#include "model/vocabulary.hpp"

namespace gcmeter::output {
namespace {

using model::Host;
using model::LiveProcess;

std::string label(std::string_view name, std::string_view value) {
  return fmt::format(R"({}="{}")", name, core::escaped(value, {{'"', "\\\""}, {'\\', "\\\\"}, {'\n', "\\n"}}));
}

template <class Enum>
std::string_view word(std::optional<Enum> value) {
  return value ? model::word_for(*value) : "";
}

/// Writes the series of one metric. An unknown value writes none.
struct Series {
  std::string& text;
  std::string_view metric;
  std::string_view labels{};

  void operator()(std::int64_t value, std::string_view more = "") const { add(fmt::format_int{value}.c_str(), more); }
  void operator()(double value, std::string_view more = "") const { add(fmt::to_string(value), more); }
  template <class Tag>
  void operator()(Duration<Tag> time, std::string_view more = "") const {
    (*this)(static_cast<double>(time.ns()) / 1e9, more);
  }
  void operator()(std::chrono::system_clock::time_point time) const {
    (*this)(static_cast<double>(time.time_since_epoch() / std::chrono::milliseconds{10}) / 100);
  }
  template <class T>
  void operator()(const std::optional<T>& value, std::string_view more = "") const {
    if (value) (*this)(*value, more);
  }
  template <class Whole, class T>
  void operator()(const std::optional<Whole>& whole, T Whole::* part) const {
    if (whole) (*this)((*whole).*part);
  }

  void add(std::string_view value, std::string_view more) const {
    text += metric;
    if (!labels.empty() || !more.empty())
      text.append("{").append(labels).append(labels.empty() || more.empty() ? "" : ",").append(more) += '}';
    text.append(" ").append(value) += '\n';
  }
};

template <class Of>
struct Exported {
  std::string_view name;  ///< A counter's ends in _total.
  std::string_view labels;
  std::string_view help;
  void (*write)(const Series&, const Of&);

  std::string_view type() const {
    if (labels == "le") return "histogram";
    return name.ends_with("_total") ? "counter" : "gauge";
  }
};

std::string group_labels(const model::CpuGroup& group) {
  return label("group", group.name) + (group.gc ? R"(,gc="true")" : R"(,gc="false")");
}

void write_info(const Series& add, const LiveProcess& process) {
  const model::Subject& subject = process.subject;
  const std::string version = subject.version.value_or("");
  const std::string host_name = subject.host_name.value_or("");
  const std::string host_version = subject.host_version.value_or("");
  std::string_view generational;
  if (subject.generational) generational = *subject.generational ? "true" : "false";
  std::string labels = label("runtime", word(subject.runtime));
  for (const auto& [name, value] : std::initializer_list<std::pair<std::string_view, std::string_view>>{
           {"version", version},
           {"host_name", host_name},
           {"host_version", host_version},
           {"collector", word(subject.collector)},
           {"generational", generational},
           {"cpu_bound", word(process.cpu.bound)},
           {"pause_bound", process.pauses ? model::word_for(process.pauses->bound) : ""},
           {"container_id", process.placement.container_id},
           {"pod_uid", process.placement.pod_uid},
           {"cgroup", process.placement.cgroup}}) {
    if (!value.empty()) labels += ',' + label(name, value);
  }
  add.add("1", labels);
}

void write_pause_buckets(const Series& add, const LiveProcess& process) {
  static const auto limits = [] {
    std::array<std::string, model::PauseBuckets::limits_ms.size()> texts;
    for (std::size_t i = 0; i < texts.size(); ++i)
      texts.at(i) = label("le", fmt::to_string(static_cast<double>(model::PauseBuckets::limits_ms.at(i)) / 1000));
    return texts;
  }();
  if (!process.pause_buckets) return;
  const model::PauseBuckets& buckets = *process.pause_buckets;
  const std::string name{add.metric};
  const std::string bucket_name = name + "_bucket";
  const Series bucket{add.text, bucket_name, add.labels};
  for (std::size_t i = 0; i < limits.size(); ++i) bucket(buckets.at_most.at(i), limits.at(i));
  bucket(buckets.count, R"(le="+Inf")");
  Series{add.text, name + "_sum", add.labels}(buckets.total);
  Series{add.text, name + "_count", add.labels}(buckets.count);
}

void write_processes(const Series& add, const Host& host) {
  using enum model::CountersState;
  for (const auto& [state, name] :
       {std::pair{read, "read"}, {missing, "missing"}, {denied, "denied"}, {damaged, "damaged"}})
    add(std::ranges::count(host.processes, state, &LiveProcess::counters), label("counters", name));
}

using Add = const Series&;
using Of = const LiveProcess&;

constexpr auto of_each_process = std::to_array<Exported<LiveProcess>>({
    {"gcmeter_process_info",
     "runtime, version, host_name, host_version, collector, generational, cpu_bound, pause_bound, container_id, pod_uid, cgroup",
     "What the process is, and where. A bound says which way its GC CPU or its pauses lean.", write_info},
    {"gcmeter_process_start_time_seconds", "", "When the process started, since the Unix epoch.",
     [](Add add, Of process) { add(process.start_time); }},
    {"gcmeter_cpu_seconds_total", "group, gc", "CPU time of a group of threads. The groups add up to the process.",
     [](Add add, Of process) {
       for (const model::CpuGroup& group : process.cpu.groups) add(group.cpu, group_labels(group));
     }},
    {"gcmeter_run_queue_wait_seconds_total", "group, gc",
     "Time that a GC group's threads were ready to run and had no CPU, summed over threads.",
     [](Add add, Of process) {
       for (const model::CpuGroup& group : process.cpu.groups) {
         if (group.gc) add(group.run_queue, group_labels(group));
       }
     }},
    {"gcmeter_pauses_total", "", "Completed GC pauses.",
     [](Add add, Of process) { add(process.pauses, &model::Pauses::count); }},
    {"gcmeter_pause_seconds_total", "", "Time in GC pauses.",
     [](Add add, Of process) { add(process.pauses, &model::Pauses::total); }},
    {"gcmeter_pause_duration_seconds", "le", "A JVM's single pauses, since the server first saw it.", write_pause_buckets},
    {"gcmeter_finding", "code", "It is 1 for each finding in a JVM's stops of the last ten minutes, or in its last thousand.",
     [](Add add, Of process) {
       for (const model::Finding& finding : process.diagnosis.findings) add.add("1", label("code", finding.code));
     }},
    {"gcmeter_verdict", "state", "It is 1 for the verdict on those stops: unwell, healthy or unjudged.",
     [](Add add, Of process) {
       if (const auto& verdict = process.diagnosis.verdict) add.add("1", label("state", model::word_for(verdict->state)));
     }},
    {"gcmeter_collections_total", "kind", "A library host's cycles of each kind, such as Python's generations.",
     [](Add add, Of process) {
       for (const model::CycleKind& kind : process.cycle_kinds) add(kind.count, label("kind", kind.name));
     }},
    {"gcmeter_collection_pause_seconds_total", "kind", "Time in the pauses of those cycles.",
     [](Add add, Of process) {
       for (const model::CycleKind& kind : process.cycle_kinds) add(kind.paused, label("kind", kind.name));
     }},
    {"gcmeter_collected_objects_total", "kind", "Objects that those cycles freed, where the host counts them.",
     [](Add add, Of process) {
       for (const model::CycleKind& kind : process.cycle_kinds) add(kind.objects, label("kind", kind.name));
     }},
    {"gcmeter_safepoints_total", "", "Stops of the application, for GC or not.",
     [](Add add, Of process) { add(process.safepoints, &model::Safepoints::count); }},
    {"gcmeter_stopped_seconds_total", "", "Time in those stops, with the time to reach them.",
     [](Add add, Of process) { add(process.safepoints, &model::Safepoints::stopped); }},
    {"gcmeter_time_to_safepoint_seconds_total", "", "Time spent waiting for threads to stop.",
     [](Add add, Of process) { add(process.safepoints, &model::Safepoints::reach); }},
    {"gcmeter_recent_max_stop_lower_bound_seconds", "",
     "The longest stop that the scrapes of the last minute cover took at least this long.",
     [](Add add, Of process) { add(process.longest_stop_at_least); }},
    {"gcmeter_stalled_seconds_total", "", "Time that a library host's threads waited for memory, summed over threads.",
     [](Add add, Of process) { add(process.stalls, &model::Stalls::total); }},
    {"gcmeter_cgroup_throttled_seconds_total", "",
     "Throttling of the process's cgroup since it was first seen, summed over CPUs. Processes of one cgroup share it.",
     [](Add add, Of process) { add(process.throttled); }},
    {"gcmeter_cgroup_cpu_limit_cores", "", "The tightest CPU limit of that cgroup and those above it.",
     [](Add add, Of process) { add(process.cpu_limit); }},
    {"gcmeter_resident_bytes", "", "The resident memory of the process, with ZGC's heap counted once.",
     [](Add add, Of process) { add(process.memory.resident); }},
    {"gcmeter_os_threads", "", "All threads of the process.", [](Add add, Of process) { add(process.memory.threads); }},
    {"gcmeter_direct_buffer_bytes", "", "What a JVM's direct buffers hold. It needs --read-memory.",
     [](Add add, Of process) { add(process.memory.direct_bytes); }},
    {"gcmeter_cgroup_memory_limit_bytes", "", "The tightest memory limit of the process's cgroup and those above it.",
     [](Add add, Of process) { add(process.memory.limit); }},
    {"gcmeter_cgroup_memory_held_bytes", "",
     "What counts against that limit and cannot be taken back: all its processes and tmpfs, without the page cache.",
     [](Add add, Of process) {
       if (process.memory.container) add(process.memory.container->held());
     }},
    {"gcmeter_heap_used_bytes", "", "Heap in use, garbage included, as the runtime last published it.",
     [](Add add, Of process) { add(process.heap.used); }},
    {"gcmeter_heap_committed_bytes", "", "The present size of the heap.",
     [](Add add, Of process) { add(process.heap.committed); }},
    {"gcmeter_heap_max_bytes", "", "The size to which the heap may grow.",
     [](Add add, Of process) { add(process.heap.max); }},
    {"gcmeter_heap_advised_bytes", "",
     "The heap that `size` advises for the last ten minutes alone. Take its highest over days before you go by it.",
     [](Add add, Of process) { add(process.advised_heap); }},
    {"gcmeter_heap_old_used_bytes", "", "The old generation in use, where the collector publishes one.",
     [](Add add, Of process) { add(process.heap.old_used); }},
    {"gcmeter_heap_old_max_bytes", "", "The size to which the old generation may grow.",
     [](Add add, Of process) { add(process.heap.old_max); }},
    {"gcmeter_pool_used_bytes", "pool", "A pool in use, garbage included.",
     [](Add add, Of process) {
       for (const auto& pool : process.heap.pools) add(pool.used, label("pool", model::word_for(pool.name)));
     }},
    {"gcmeter_pool_committed_bytes", "pool", "The present size of a pool.",
     [](Add add, Of process) {
       for (const auto& pool : process.heap.pools) add(pool.committed, label("pool", model::word_for(pool.name)));
     }},
});

constexpr auto of_the_server = std::to_array<Exported<Host>>({
    {"gcmeter_processes", "counters",
     "Measured processes, by the state of their hsperfdata: read, missing, denied or damaged.", write_processes},
    {"gcmeter_denied_processes", "",
     "Processes of any kind that gcmeter may not read in full. Library hosts among them are not found.",
     [](Add add, const Host& host) { add(host.denied); }},
    {"gcmeter_refresh_duration_seconds", "", "How long this scrape took to read all processes.",
     [](Add add, const Host& host) { add(host.refresh_time); }},
    {"gcmeter_build_info", "version", "The version of gcmeter.",
     [](Add add, const Host&) { add.add("1", label("version", GCMETER_VERSION)); }},
    {"process_cpu_seconds_total", "", "CPU time of gcmeter itself.",
     [](Add add, const Host& host) { add(host.own_cpu); }},
    {"process_resident_memory_bytes", "", "Resident memory of gcmeter itself.",
     [](Add add, const Host& host) { add(host.own_resident_bytes); }},
    {"process_start_time_seconds", "", "When gcmeter started, since the Unix epoch.",
     [](Add add, const Host& host) { add(host.own_start_time); }},
});

std::string table_of(const auto& metrics) {
  std::string text = "| Metric | Type | Labels | Meaning |\n|---|---|---|---|\n";
  for (const auto& metric : metrics)
    text += fmt::format("| `{}` | {} | {} | {} |\n", metric.name, metric.type(), metric.labels, metric.help);
  return text;
}

}  // namespace

std::string metrics_text(const Host& host) {
  std::vector<std::string> identities;
  identities.reserve(host.processes.size());
  for (const LiveProcess* process : host.processes)
    identities.push_back(
        fmt::format(R"(pid="{}",{})", process->pid, label("name", process->subject.name.value_or(""))));

  std::string text;
  text.reserve(4096 + (4096 * host.processes.size()));
  const auto introduce = [&text](const auto& metric) {
    text += fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n", metric.name, metric.help, metric.type());
  };
  for (const auto& metric : of_each_process) {
    const std::size_t start = text.size();
    introduce(metric);
    const std::size_t introduced = text.size();
    for (std::size_t i = 0; i < identities.size(); ++i)
      metric.write({text, metric.name, identities[i]}, *host.processes[i]);
    if (text.size() == introduced) text.resize(start);
  }
  for (const auto& metric : of_the_server) {
    introduce(metric);
    metric.write({text, metric.name}, host);
  }
  return text;
}

std::string metrics_reference() {
  return fmt::format(R"(# Metrics

<!-- Generated by scripts/generate, from src/output/export/prometheus.cpp. -->

What [`gcmeter serve`](fleet.md) exports. An unknown figure is a missing series.

## For each process

These also have the labels `pid` and `name`. [Method](method.md) explains the groups, and what each collector counts.

{}
## For the server

{})",
                     table_of(of_each_process), table_of(of_the_server));
}

}  // namespace gcmeter::output
