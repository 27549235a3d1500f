#include "output/json.hpp"

#include <fmt/chrono.h>
#include <nlohmann/json.hpp>

#include <array>

namespace gcmeter::output {
namespace {

using Json = nlohmann::ordered_json;

constexpr int schema_version = 1;

template <class T>
  requires std::is_arithmetic_v<T> || std::is_same_v<T, std::string>
Json json(const T& value) {
  return value;
}

template <class Kind>
Json json(core::Duration<Kind> time) {
  return time.ns();
}

template <class Enum, std::size_t Size>
Json name_of(Enum value, const std::array<const char*, Size>& names) {
  return names.at(static_cast<std::size_t>(value));
}

Json json(model::Runtime runtime) {
  return name_of(runtime, std::array{"hotspot", "native", "boehm"});
}

Json json(model::Bound bound) {
  return name_of(bound, std::array{"exact", "upper", "lower"});
}

Json json(model::Collector collector) {
  return model::names_of(collector).id;
}

Json json(model::SourceKind kind) {
  return {{"kind", name_of(kind, std::array{"proc", "hsperfdata"})}};
}

Json json(std::chrono::system_clock::time_point time) {
  const auto second = std::chrono::floor<std::chrono::seconds>(time);
  return fmt::format("{:%FT%T}.{:03}Z", fmt::gmtime(std::chrono::system_clock::to_time_t(second)),
                     (time - second) / std::chrono::milliseconds{1});
}

Json json(const model::Warning& warning) {
  return {{"code", warning.code}, {"message", warning.message}};
}

Json json(const model::CpuGroup& group);
Json json(const model::Cpu& cpu);
Json json(const model::Pauses& pauses);
Json json(const model::Stalls& stalls);
Json json(const model::Safepoints& safepoints);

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

Json json(const model::CpuGroup& group) {
  return {{"name", group.name},
          {"gc", group.gc},
          {"cpu_ns", json(group.cpu)},
          {"run_queue_ns", json(group.run_queue)},
          {"threads", json(group.threads)}};
}

Json json(const model::Cpu& cpu) {
  return {{"process_ns", json(cpu.process)},
          {"gc_ns", json(cpu.gc)},
          {"bound", json(cpu.bound)},
          {"groups", json(cpu.groups)}};
}

Json json(const model::Pauses& pauses) {
  return {{"count", json(pauses.count)}, {"total_ns", json(pauses.total)}, {"max_ns", json(pauses.max)},
          {"p50_ns", json(pauses.p50)},  {"p99_ns", json(pauses.p99)},     {"bound", json(pauses.bound)}};
}

Json json(const model::Stalls& stalls) {
  return {{"count", stalls.count}, {"total_ns", json(stalls.total)}, {"max_ns", json(stalls.max)}};
}

Json json(const model::Safepoints& safepoints) {
  return {{"count", safepoints.count}, {"stopped_ns", json(safepoints.stopped)}, {"reach_ns", json(safepoints.reach)}};
}

Json json(const model::Subject& subject, JsonStyle style) {
  Json object{{"runtime", json(subject.runtime)},
              {"version", json(subject.version)},
              {"collector", json(subject.collector)},
              {"generational", json(subject.generational)},
              {"pid", json(subject.pid)},
              {"name", json(subject.name)},
              {"options", json(subject.options)}};
  if (style.with_arguments) object["arguments"] = json(subject.arguments);
  return object;
}

Json json(const model::Run& run, JsonStyle style) {
  return {{"subject", json(run.subject, style)},
          {"sources", json(run.sources)},
          {"start_time", json(run.start_time)},
          {"wall_ns", json(run.wall)},
          {"cpus", json(run.cpus)},
          {"peak_rss_bytes", json(run.peak_rss_bytes)},
          {"cpu", json(run.cpu)},
          {"pauses", json(run.pauses)},
          {"safepoints", json(run.safepoints)},
          {"stalls", json(run.stalls)},
          {"warnings", json(run.warnings)}};
}

}  // namespace

std::string profile_json(const model::Profile& profile, JsonStyle style) {
  Json document{{"schema", schema_version}};
  document.update(json(profile.total, style));
  document["exit_status"] = profile.command ? json(profile.command->exit_status) : Json{};
  document["command_cpu_ns"] = profile.command ? json(profile.command->cpu) : Json{};
  document["phases"] = Json::array();
  document["worst_stops"] = Json::array();
  Json& runs = document["runs"] = Json::array();
  for (const model::Run& run : profile.runs) runs.push_back(json(run, style));
  return document.dump(style.one_line ? -1 : 2, ' ', true, Json::error_handler_t::replace) + '\n';
}

}  // namespace gcmeter::output
