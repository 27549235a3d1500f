#include "output/json.hpp"

#include <nlohmann/json.hpp>

#include "model/vocabulary.hpp"
#include "output/words.hpp"

namespace gcmeter::output {
namespace {

using Json = nlohmann::ordered_json;

/// Builds an object a property at a time, which compiles far faster than nested braces do.
class Object {
 public:
  template <class T>
  Object& operator()(const char* key, const T& value);
  /// For a property that is left out where it has no value.
  template <class T>
  Object& if_set(const char* key, const std::optional<T>& value) {
    return value ? (*this)(key, *value) : *this;
  }
  operator Json() { return std::move(json_); }

 private:
  Json json_ = Json::object();
};

template <class T>
  requires std::is_arithmetic_v<T> || std::is_same_v<T, std::string> || std::is_same_v<T, Json>
Json json(const T& value) {
  return value;
}

template <class Tag>
Json json(Duration<Tag> time) {
  return time.ns();
}

template <class Enum>
  requires std::is_enum_v<Enum>
Json json(Enum value) {
  return model::word_for(value);
}

Json json(std::chrono::system_clock::time_point time) {
  return date_text(time);
}

Json json(const model::Source& source) {
  Object object;
  object("kind", source.kind);
  if (source.file) object("file", source.file);
  if (source.injected) object("injected", source.injected);
  return object;
}

Json json(const model::Warning& warning) {
  return Object{}("code", warning.code)("message", warning.message);
}

Json json(const model::CpuGroup& group) {
  return Object{}("name", group.name)("gc", group.gc)("cpu_ns", group.cpu)("run_queue_ns", group.run_queue)(
      "threads", group.threads);
}

Json json(const model::Cpu& cpu) {
  return Object{}("process_ns", cpu.process)("gc_ns", cpu.gc)("bound", cpu.bound)("groups", cpu.groups);
}

Json json(const model::Pauses& pauses) {
  return Object{}("count", pauses.count)("total_ns", pauses.total)("max_ns", pauses.max)("p50_ns", pauses.p50)(
             "p99_ns", pauses.p99)("bound", pauses.bound)
      .if_set("totals_bound", pauses.totals_bound);
}

Json json(const model::Safepoints& all) {
  return Object{}("count", all.count)("stopped_ns", all.stopped)("reach_ns", all.reach)(
             "max_stopped_ns", all.max_stopped)("max_reach_ns", all.max_reach)
      .if_set("bound", all.bound)
      .if_set("totals_bound", all.totals_bound);
}

Json json(const model::Stalls& stalls) {
  return Object{}("count", stalls.count)("total_ns", stalls.total)("max_ns", stalls.max).if_set("bound", stalls.bound);
}

Json json(const model::OutOfMemory& failure) {
  return Object{}("area", failure.area)("evidence", failure.evidence)("at_ns", failure.at);
}

Json json(const model::Fingerprint::LastPause& pause) {
  return Object{}("uptime_ns", pause.uptime)("duration_ns", pause.duration)("number", pause.number);
}

Json json(const model::Fingerprint& print) {
  return Object{}("jvm_start_time", print.jvm_start)("uptime_at_start_ns", print.uptime_at_start)("last_pause",
                                                                                                  print.last_pause);
}

Json json(const model::SavedBy& call) {
  return Object{}("start_time", call.start_time)("configuration", call.configuration);
}

Json json(const Utilisation& worst) {
  return Object{}("window_ns", worst.window)("minimum", worst.minimum);
}

Json json(const model::Trigger& trigger) {
  return Object{}("name", trigger.name)("count", trigger.count);
}

Json json(const model::Heap& heap) {
  return Object{}("collections", heap.collections)("after_min_bytes", heap.after_min)(
      "after_mean_bytes", heap.after_mean)("after_max_bytes", heap.after_max)("after_last_bytes", heap.after_last)(
      "capacity_bytes", heap.capacity)("allocated_bytes_per_second", heap.allocation_rate)("promoted_bytes_per_second",
                                                                                           heap.promotion_rate);
}

Json json(const model::WorkerSpread& spread) {
  return Object{}("min_ns", spread.min)("mean_ns", spread.mean)("max_ns", spread.max);
}

Json json(const model::Phase& phase) {
  return Object{}("path", phase.path)("kind", phase.kind)("count", phase.count)("total_ns", phase.total)(
      "max_ns", phase.max)("p50_ns", phase.p50)("p99_ns", phase.p99)("gross_ns", phase.gross)("other_ns", phase.other)(
      "worker_ns", phase.workers)("per_worker", phase.spread)("items", phase.items);
}

Json json(const model::WorkerShare& share) {
  return Object{}("worker", share.worker)("duration_ns", share.duration);
}

Json json(const model::StepWorkers& workers) {
  return Object{}("count", workers.count)("sum_ns", workers.sum)("min_ns", workers.min)("max_ns", workers.max)(
      "nested", workers.nested)("each", workers.each);
}

Json json(const model::Step& step) {
  return Object{}("name", step.name)("depth", step.depth)("duration_ns", step.duration)("workers", step.workers)(
      "usual_share", step.usual_share);
}

Json json(const model::PauseCpu& cpu) {
  return Object{}("user_ns", cpu.user)("system_ns", cpu.system)("workers", cpu.workers);
}

Json json(const model::Scheduling& seen) {
  return Object{}("window_ns", seen.window)("shared", seen.shared)("workers", seen.workers)("cpu_ns", seen.cpu)(
      "run_queue_ns", seen.run_queue)("throttled_ns", seen.throttled);
}

Json json(const model::Stop::Pause& pause) {
  return Object{}("gc_id", pause.gc_id)("duration_ns", pause.duration)("name", pause.name)("trigger", pause.trigger)(
      "failure", pause.failure)("cpu", pause.cpu)("phases", pause.phases);
}

Json json(const model::Stop& stop) {
  return Object{}("operation", stop.operation)("start_ns", stop.start)("stopped_ns", stop.stopped)(
      "reach_ns", stop.reach)("cause", stop.cause.value_or(model::Cause::unknown))("trigger", stop.trigger)(
      "evidence", stop.evidence)("remedy", stop.remedy)("run", stop.run)("scheduling", stop.scheduling)("pauses",
                                                                                                        stop.pauses);
}

Json json(const model::Finding& finding) {
  return Object{}("code", finding.code)("title", finding.title)("evidence", finding.evidence)("remedy", finding.remedy)(
      "cost_ns", finding.cost);
}

Json json(const model::Quota& quota) {
  return Object{}("cpus", quota.cpus)("throttled_ns", quota.throttled);
}

Json json(const model::PauseBin& bin) {
  return Object{}("from_ns", bin.from)("to_ns", bin.to)("count", bin.count);
}

Json json(const model::Spike& spike) {
  return Object{}("at_ns", spike.at)("max_ns", spike.max)("count", spike.count)("total_ns", spike.total);
}

Json json(const model::HeapPoint& point) {
  return Object{}("at_ns", point.at)("before_bytes", point.before)("after_bytes", point.after)("capacity_bytes",
                                                                                               point.capacity);
}

Json json(const model::CpuPoint& point) {
  return Object{}("at_ns", point.at)("cpu_ns", point.groups);
}

Json json(const model::Timeline& all) {
  return Object{}("pauses", all.pauses)("safepoints", all.safepoints)("stalls", all.stalls)("heap", all.heap)(
      "cpu_groups", all.cpu_groups)("cpu", all.cpu);
}

template <class T>
Json json(const std::vector<T>& items) {
  Json array = Json::array();
  for (const T& item : items) array.push_back(json(item));
  return array;
}

template <class T>
Json json(const std::optional<T>& value) {
  return value ? json(*value) : Json{};
}

template <class T>
Object& Object::operator()(const char* key, const T& value) {
  json_[key] = json(value);
  return *this;
}

Json json(const model::Subject& subject, JsonStyle style) {
  Object object;
  object("runtime", subject.runtime)("version", subject.version)("collector", subject.collector)(
      "generational", subject.generational)("pid", subject.pid)("name", subject.name)("options", subject.options);
  if (style.with_arguments) object("arguments", subject.arguments);
  return object;
}

void add_figures(Object& object, const model::Run& run, JsonStyle style) {
  object("subject", json(run.subject, style))("sources", run.sources)("start_time", run.start_time)(
      "wall_ns", run.wall)("cpus", run.cpus)("peak_rss_bytes", run.peak_rss_bytes)("cpu", run.cpu)(
      "pauses", run.pauses)("safepoints", run.safepoints)("stalls", run.stalls)("utilisation", run.utilisation)(
      "triggers", run.triggers)("heap", run.heap)("phases", run.phases)("worst_stops", run.worst_stops)(
      "quota", run.quota)("pause_histogram", run.pause_histogram)("findings", run.findings)("warnings", run.warnings);
  object.if_set("out_of_memory", run.out_of_memory);
}

}  // namespace

std::string json_string(std::string_view text) {
  return Json(text).dump(-1, ' ', true, Json::error_handler_t::replace);
}

std::string profile_json(const model::Profile& profile, JsonStyle style) {
  Object document;
  document("schema", model::schema_version);
  if (profile.parameters) {
    Object parameters;
    for (const auto& [name, value] : *profile.parameters) parameters(name.c_str(), value);
    document("parameters", parameters.operator Json());
  }
  document.if_set("saved_by", profile.saved_by);
  add_figures(document, profile.total, style);
  const auto& command = profile.command;
  document("exit_status", command ? json(command->exit_status) : Json{})("command_cpu_ns",
                                                                         command ? json(command->cpu) : Json{});
  if (command) document.if_set("failure", command->failure);
  Json runs = Json::array();
  const std::size_t points =
      std::max<std::size_t>(style.timeline_points / std::max<std::size_t>(profile.runs.size(), 1), 20);
  for (const model::Run& run : profile.runs) {
    Object object;
    add_figures(object, run, style);
    object("timeline", run.timeline ? std::optional{model::thinned(*run.timeline, points)} : std::nullopt);
    if (run.fingerprint.jvm_start || run.fingerprint.uptime_at_start) object("fingerprint", run.fingerprint);
    if (run.may_repeat) object("may_repeat", true);
    runs.push_back(object.operator Json());
  }
  return document("runs", runs)
             .operator Json()
             .dump(style.one_line ? -1 : 2, ' ', true, Json::error_handler_t::replace) +
         '\n';
}

}  // namespace gcmeter::output
