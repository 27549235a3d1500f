#include "app/launch/daemons.hpp"

#include <algorithm>

#include "analysis/live/live_run.hpp"
#include "app/watch/process_watch.hpp"

namespace gcmeter::app {
namespace {

namespace proc = sources::proc;
using core::CpuTime;

const model::NoteKind child_jvm_note{
    "child_jvm", "The process is only a wrapper around a JVM. Give gcmeter the pid that the note names.",
    "Its child {pid} ({name}) is a JVM: try `gcmeter stat {pid}`."};
const model::NoteKind daemon_note{
    "daemon",
    "A JVM outside the command was busy meanwhile, and may have done its work. Measure it with `stat`, or build "
    "without a daemon.",
    "The work may have gone to a daemon: JVM {pid} ({name}) is not part of this command, and used {its_cpu_ns} of CPU "
    "meanwhile against the command's {command_cpu_ns}. Measure it with `gcmeter stat {pid}`."};

/// More than an idle JVM uses during a short command.
constexpr CpuTime least_work{std::chrono::milliseconds{100}};

std::map<int, CpuTime> cpu_of_all() {
  std::map<int, CpuTime> times;
  for (const int pid : proc::process_ids()) {
    if (const auto time = proc::process_clock(pid)) times.emplace(pid, *time);
  }
  return times;
}

std::optional<std::string> jvm_name(int pid) {
  auto process = proc::Process::open(pid);
  if (!process) return std::nullopt;
  const Instant started = process->started();
  ProcessWatch watch{std::move(*process), started, {}};
  if (!watch.sample()) return std::nullopt;
  const model::Observation seen = watch.observe();
  return seen.identity.jvm ? analysis::live_run(seen, {}).subject.name : std::nullopt;
}

}  // namespace

std::optional<model::Warning> point_to_child_jvm(const proc::Process& parent) {
  for (const int pid : parent.children().value_or(std::vector<int>{})) {
    if (const auto name = jvm_name(pid)) {
      return child_jvm_note({{"pid", pid}, {"name", *name}});
    }
  }
  return std::nullopt;
}

DaemonCheck::DaemonCheck() : cpu_before_{cpu_of_all()} {}

std::optional<model::Warning> DaemonCheck::warning(const model::Profile& profile) const {
  if (!profile.command || !profile.total.wall) return std::nullopt;
  const CpuTime own = profile.command->cpu.value_or(CpuTime{});
  const CpuTime threshold = std::max({least_work, own, CpuTime::from_ns(profile.total.wall->ns() / 20)});

  std::multimap<CpuTime, int, std::greater<>> busy;
  for (const auto& [pid, now] : cpu_of_all()) {
    const auto before = cpu_before_.find(pid);
    const CpuTime used = before == cpu_before_.end() ? now : now - before->second;
    const auto is_this = [id = pid](const model::Run& run) { return run.subject.pid == id; };
    if (used >= threshold && std::ranges::none_of(profile.runs, is_this)) busy.emplace(used, pid);
  }
  for (const auto& [used, pid] : busy) {
    const auto name = jvm_name(pid);
    if (!name) continue;
    return daemon_note({{"pid", pid}, {"name", *name}, {"its_cpu_ns", used.ns()}, {"command_cpu_ns", own.ns()}});
  }
  return std::nullopt;
}

}  // namespace gcmeter::app
