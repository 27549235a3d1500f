#include "app/launch/measure_command.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <thread>

#include "analysis/diagnose/conclude.hpp"
#include "analysis/merge/add_up.hpp"
#include "app/launch/daemons.hpp"
#include "app/launch/descendants.hpp"
#include "app/launch/loaded_server.hpp"
#include "app/launch/signal_relay.hpp"
#include "app/launch/signals.hpp"
#include "core/groups.hpp"
#include "core/parse.hpp"
#include "model/common_notes.hpp"
#include "model/sums.hpp"
#include "runtimes/hotspot/advice.hpp"
#include "runtimes/thread_groups.hpp"

namespace gcmeter::app {
namespace {

namespace proc = sources::proc;

struct Ending {
  model::Command command{};
  core::CpuTime cpu{};
  Instant at{};
  std::int64_t peak_rss_bytes = 0;  ///< Of the largest process that was waited for.
};

/// Reaps the children that have ended, the command's orphans among them. True if the command is one.
bool reap(int command_pid, Descendants& descendants, Ending& ending) {
  bool command_ended = false;
  while (const auto child = descendants.reap_one()) {
    if (!descendants.ignores(child->pid)) ending.cpu += child->cpu;
    if (child->pid != command_pid) continue;
    command_ended = true;
    ending.at = Clock::now();
    ending.peak_rss_bytes = child->peak_rss_bytes;
    ending.command.exit_status = child->exit_status;
    ending.command.signal = child->signal;
  }
  return command_ended;
}

bool is_stopped(int pid) {
  siginfo_t child{};
  return ::waitid(P_PID, static_cast<id_t>(pid), &child, WSTOPPED | WNOHANG | WNOWAIT) == 0 && child.si_pid != 0;
}

/// Waits for each, so that their children become gcmeter's and are killed in turn.
void kill_all(int command_pid, Descendants& descendants, Ending& ending) {
  while (descendants.kill_children()) {
    wait_for_signal(one_signal(SIGCHLD), Clock::now() + shortest_interval);
    reap(command_pid, descendants, ending);
  }
}

Ending watch_until_exit(int command_pid, Descendants& descendants, const PrivateLogs* logs,
                        std::optional<int> abort_signal) {
  SignalRelay relay{command_pid, [logs] {
                      // The command dies with gcmeter, and has its log open until then.
                      std::this_thread::sleep_for(std::chrono::milliseconds{500});
                      if (logs) logs->clean_up();
                    }};
  descendants.ignore(relay.witness_pid());
  const sigset_t signals = all_signals();
  Ending ending;
  bool ctrl_c = false;
  bool was_told_to_end = false;
  while (true) {
    const auto signal = wait_for_signal(signals, descendants.poll());
    if (!signal) continue;
    if (signal->si_signo == abort_signal) {
      ending = {.command = {.exit_status = 128 + SIGKILL}, .cpu = ending.cpu, .at = Clock::now()};
      kill_all(command_pid, descendants, ending);
      return ending;
    }
    if (signal->si_signo != SIGCHLD) relay.on_signal(*signal);
    ctrl_c |= is_ctrl_c(signal);
    was_told_to_end |= signal->si_signo == SIGTERM;
    if (reap(command_pid, descendants, ending)) {
      ctrl_c |= is_ctrl_c(wait_for_signal(one_signal(SIGINT), Instant{}));
      ending.command.interrupted_by_terminal = ctrl_c && ending.command.signal == SIGINT;
      if (abort_signal && was_told_to_end) kill_all(command_pid, descendants, ending);
      return ending;
    }
    if (is_stopped(command_pid)) relay.on_command_stopped();
  }
}

model::Run without_jvm(std::span<const std::string> command, int pid, const Ending& ending) {
  const core::CpuTime cpu = ending.cpu;
  return {
      .subject = {.runtime = model::Runtime::native,
                  .pid = pid,
                  .name = std::string{core::base_name(command.front())},
                  .arguments = std::vector<std::string>{command.begin(), command.end()}},
      .sources = {{model::SourceKind::proc}},
      .peak_rss_bytes = ending.peak_rss_bytes,
      .cpu = model::Cpu{.process = cpu, .groups = {{.name = std::string{core::groups::unattributed}, .cpu = cpu}}},
      .warnings = {model::notes::no_jvm()},
  };
}

model::Profile profile_under_load(LoadedServer::Outcome outcome, const PrivateLogs* logs) {
  if (logs) logs->clean_up();
  model::Profile profile = analysis::add_up(analysis::finished(std::move(outcome.runs)));
  profile.command = {.exit_status = outcome.exit_status, .failure = outcome.failure};
  profile.total.start_time = outcome.start_time;
  profile.total.wall = outcome.wall;
  profile.total.load = std::move(outcome.figures);
  analysis::conclude(profile);
  return profile;
}

}  // namespace

tl::expected<model::Profile, LaunchError> measure_command(std::span<const std::string> command,
                                                          const Measurement& how) {
  auto self = proc::check_mount().and_then([] { return proc::Process::open(::getpid()); });
  if (!self) return tl::unexpected{LaunchError{own_failure, self.error()}};
  const auto own_cpus = self->identity().cpus;
  std::vector<std::string> logged_command{command.begin(), command.end()};
  std::vector<model::Warning> log_warnings;
  const auto logs = PrivateLogs::ask_for(logged_command, how.logging, how.query, log_warnings);
  Descendants descendants{std::move(*self), how.rules, logs ? &*logs : nullptr, how.polls_stops ? &how.query : nullptr};
  const DaemonCheck daemons;
  std::optional<LoadedServer> server;
  if (how.load) server.emplace(*how.load, descendants, how.abort_signal);

  const auto start_time = std::chrono::system_clock::now();
  const Instant started = Clock::now();
  const auto pid = launch(logged_command);
  if (!pid) return tl::unexpected{pid.error()};
  descendants.add_command(*pid, started);
  if (server) return profile_under_load(server->measure(*pid), logs ? &*logs : nullptr);
  const Ending ending = watch_until_exit(*pid, descendants, logs ? &*logs : nullptr, how.abort_signal);

  std::vector<model::MeasuredRun> runs = descendants.finish(ending.cpu);
  // The kernel's peak has no gap between samples, but covers the command's children too.
  if (descendants.only_command() && !runs.empty() && !runtimes::hotspot::maps_heap_thrice(runs.front().subject))
    runs.front().peak_rss_bytes = ending.peak_rss_bytes;
  if (logs) logs->clean_up();
  model::Profile profile = analysis::add_up(analysis::finished(std::move(runs)));
  model::Run& total = profile.total;
  if (profile.runs.empty()) {
    total = without_jvm(command, *pid, ending);
    total.cpus = own_cpus;
  }
  profile.command = ending.command;
  profile.command->cpu = ending.cpu;
  total.start_time = start_time;
  total.wall = core::WallTime{ending.at - started};
  analysis::gather_worst_stops(profile);
  runtimes::warn_of_empty_groups(how.rules, total);
  append_new(total.warnings, descendants.warnings());
  if (!profile.runs.empty()) append_new(total.warnings, log_warnings);
  if (auto warning = daemons.warning(profile)) total.warnings.push_back(std::move(*warning));
  analysis::conclude(profile);
  return profile;
}

}  // namespace gcmeter::app
