#include "sources/text/record.hpp"

#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>
#include <array>

#include "sources/text/gc_text.hpp"

namespace gcmeter::sources {
namespace {

/// The fields that name the process that wrote a line, or where it ran. Each matches the end of a field's path, in
/// either case. docs/reference/inputs.md lists them.
constexpr auto origin_fields = std::to_array<std::string_view>({
    // CloudWatch
    "logStreamName",
    "logStream",
    "@logStream",
    "logGroup",
    "@log",
    // Google Cloud, and the Kubernetes filter of Fluent Bit
    "cluster_name",
    "namespace_name",
    "pod_name",
    "container_name",
    "instance_id",
    "instanceId",
    // Azure Monitor
    "Computer",
    "PodNamespace",
    "PodName",
    "ContainerName",
    "ContainerId",
    "AppRoleInstance",
    // Datadog and Splunk
    "host",
    "service",
    "kube_namespace",
    "kube_container_name",
    "container_id",
    "task_arn",
    // Loki
    "namespace",
    "pod",
    "container",
    "instance",
    "job",
    "app",
    "service_name",
    // The Elastic Common Schema and OpenTelemetry
    "host.name",
    "pod.name",
    "container.name",
    "container.id",
    "service.name",
    "service.instance.id",
    "pid",
    // The journal and syslog
    "_HOSTNAME",
    "_SYSTEMD_UNIT",
    "_PID",
    "hostname",
    "procid",
});
/// The fields that name the file or the output that a line was read from.
constexpr auto file_fields = std::to_array<std::string_view>(
    {"logName", "LogSource", "source", "filename", "file.path", "file.name", "stream", "log.iostream"});

bool has_any_name(std::string_view path, const auto& names) {
  return std::ranges::any_of(names, [path](std::string_view name) {
    return path.size() > name.size() && path[path.size() - name.size() - 1] == '.' && boost::iends_with(path, name);
  });
}

bool has_several_words(std::string_view value) {
  return contains(value, " ") || contains(value, "\u00a0");
}

}  // namespace

Record::Role Record::role_of(const std::string& name) {
  constexpr std::size_t most_remembered = 4096;
  if (const auto known = roles_.find(name); known != roles_.end()) return known->second;
  if (roles_.size() == most_remembered) roles_.clear();
  if (stream_fields_.empty() ? has_any_name(name, origin_fields) : has_any_name(name, stream_fields_))
    return roles_[name] = Role::origin;
  return roles_[name] = has_any_name(name, file_fields) ? Role::file : Role::other;
}

std::string_view Record::name_of_the_log(std::span<const Field> own) {
  const auto known = std::ranges::find(own, log_field_, &Field::name);
  if (known != own.end() && has_gc_text(known->value)) return log_field_;
  // A service may keep the whole line beside a copy without its decorators, so the longest is taken.
  const auto best = std::ranges::max_element(own, {}, [](const Field& field) {
    return has_several_words(field.value) ? std::pair{has_gc_text(field.value), field.value.size()}
                                          : std::pair{false, 0UL};
  });
  if (best == own.end()) return {};
  if (has_gc_text(best->value)) log_field_ = best->name;
  return has_found_a_log() || !has_several_words(best->value) ? log_field_ : best->name;
}

void Record::emit(std::size_t first, const OnRecord& on_record) {
  constexpr std::size_t longest_label = 300;
  const std::span<const Field> own = std::span{fields}.subspan(first);
  const std::string_view log = name_of_the_log(own);
  std::string origin;
  std::string file;
  for (const auto& [name, value] : fields) {
    const Role role = name == log || value.empty() || value.size() > longest_label ? Role::other : role_of(name);
    if (role == Role::other) continue;
    std::string& labels = role == Role::origin ? origin : file;
    labels.append(labels.empty() ? "" : " ").append(value);
  }
  for (const auto& [name, value] : own) {
    if (name == log) on_record(value, {origin, file});
  }
  fields.resize(first);
}

}  // namespace gcmeter::sources
