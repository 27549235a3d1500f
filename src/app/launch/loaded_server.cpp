#include "app/launch/loaded_server.hpp"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>

#include "app/files/output_file.hpp"
#include "app/launch/launch.hpp"
#include "app/launch/signals.hpp"
#include "core/parse.hpp"
#include "model/sums.hpp"
#include "sources/load/summary.hpp"
#include "sources/proc/ports.hpp"

namespace gcmeter::app {
namespace {

constexpr Span longest_start = std::chrono::minutes{5};
/// A server with no TCP port of its own is tried after so long.
constexpr Span longest_wait_for_any_port = std::chrono::seconds{10};
/// A server may listen for so long before it answers.
constexpr Span longest_unready = std::chrono::seconds{15};
constexpr Span longest_shutdown = std::chrono::seconds{10};

std::optional<int> local_port_in(std::string_view command) {
  for (const std::string_view host : {"127.0.0.1:", "localhost:", "[::1]:"}) {
    if (const std::size_t at = command.find(host); at != std::string_view::npos) {
      command.remove_prefix(at + host.size());
      return core::to_integer<int>(command.substr(0, command.find_first_not_of("0123456789")));
    }
  }
  return std::nullopt;
}

/// In a process group of its own, so that all of it can be ended. It is negative if that fails.
int start_load(const std::string& command, const sources::File& output) {
  const pid_t child = ::fork();
  if (child != 0) {
    if (child > 0) ::setpgid(child, child);
    return child;
  }
  ::setpgid(0, 0);
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  const sigset_t everything = all_signals();
  ::sigprocmask(SIG_UNBLOCK, &everything, nullptr);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) ::dup2(output.descriptor(), stream);
  become(std::array<std::string, 3>{"/bin/sh", "-c", command});
  ::_exit(cannot_execute);
}

/// A summary comes last.
std::string end_of(const sources::File& output) {
  constexpr off_t most = 256 << 10;
  ::lseek(output.descriptor(), std::max<off_t>(output.status().st_size - most, 0), SEEK_SET);
  return output.read_rest(most).value_or("");
}

}  // namespace

Result<void> check_load(const model::LoadPlan& plan) {
  if (const auto port = local_port_in(plan.command); port && sources::proc::listening_ports().contains(*port))
    return failure(
        "something listens on port {} already, so the load would not reach the server that gcmeter starts. Stop it. If "
        "it is a proxy in front of that server, put the load in a script",
        *port);
  return sources::load::check(plan.measures);
}

LoadedServer::LoadedServer(const model::LoadPlan& plan, Descendants& descendants, std::optional<int> abort_signal)
    : plan_{plan},
      descendants_{descendants},
      abort_signal_{abort_signal},
      ports_before_{sources::proc::listening_ports()} {
  descendants.await_window();
}

void LoadedServer::reap() {
  while (const auto child = descendants_.reap_one()) {
    if (child->pid == server_pid_) server_status_ = child->exit_status;
    if (child->pid != load_pid_) continue;
    ::kill(-std::exchange(load_pid_, 0), SIGKILL);
    load_status_ = child->exit_status;
  }
  // A script may start the server in the background, and end.
  if (server_status_ && (server_status_ != 0 || descendants_.children().empty()))
    fill(why_over_, {fmt::format("the server ended by itself, with status {}", *server_status_)});
}

bool LoadedServer::wait_until(Instant deadline) {
  const sigset_t signals = all_signals();
  for (const int load = load_pid_; !why_over_ && load_pid_ == load && Clock::now() < deadline;) {
    const auto signal = wait_for_signal(signals, std::min(descendants_.poll(), deadline));
    if (!signal) continue;
    is_aborted_ |= signal->si_signo == abort_signal_;
    if (is_aborted_ || signal->si_signo == SIGTERM) why_over_ = "it was told to end";
    reap();
  }
  return !why_over_;
}

Result<void> LoadedServer::await_listening() {
  const auto named = local_port_in(plan_.command);
  const Instant deadline = Clock::now() + (named ? longest_start : longest_wait_for_any_port);
  while (Clock::now() < deadline && wait_until(Clock::now() + std::chrono::milliseconds{50})) {
    const std::set<int> ports = sources::proc::listening_ports();
    if (named ? ports.contains(*named) : !std::ranges::includes(ports_before_, ports)) return {};
  }
  if (named && !why_over_) return failure("the server did not listen on port {}", *named);
  return {};
}

Result<model::Named<double>> LoadedServer::run_load() {
  const sources::File output{::memfd_create("load", MFD_CLOEXEC)};
  const int pid = output && !why_over_ ? start_load(plan_.command, output) : -1;
  if (pid < 0) return failure("the load could not start: {}", sources::last_error());
  load_pid_ = pid;
  descendants_.ignore(pid);
  if (!wait_until(Instant::max())) return failure("the load did not end");
  load_output_ = end_of(output);
  if (load_status_ != 0) return failure("the load exited with status {}", load_status_);
  auto summary = sources::load::read_summary(load_output_, plan_.measures);
  if (!summary) return tl::unexpected{summary.error()};
  if (summary->failed_requests > 0) return failure("{:.0f} of the load's requests failed", summary->failed_requests);
  if (std::ranges::count(summary->figures, std::pair<std::string, double>{"throughput", 0}) > 0)
    return failure("no request was answered");
  if (summary->figures.empty())
    return failure("the load printed no summary of wrk, hey or ab. Say how to read its figures, with --measure");
  return std::move(summary->figures);
}

Result<void> LoadedServer::warm_up() {
  const Instant began = Clock::now();
  for (int loads = 1;; ++loads) {
    const auto figures = run_load();
    const Span spent = Clock::now() - began;
    if (figures && WallTime{spent} >= plan_.warm_up) return {};
    if (figures) continue;
    if ((loads > 1 && spent > longest_unready) || !wait_until(Clock::now() + std::chrono::milliseconds{500}))
      return tl::unexpected{figures.error()};
  }
}

void LoadedServer::stop() {
  if (load_pid_ > 0) ::kill(-load_pid_, SIGKILL);
  // A script need not pass a signal on, and a daemon has left the group.
  ::kill(-::getpid(), SIGTERM);
  for (const int child : descendants_.children()) {
    if (::getpgid(child) != ::getpid()) ::kill(child, SIGTERM);
  }
  sigset_t signals = one_signal(SIGCHLD);
  if (abort_signal_) ::sigaddset(&signals, *abort_signal_);
  const Instant deadline = Clock::now() + longest_shutdown;
  while (!descendants_.children().empty()) {
    if (is_aborted_ || Clock::now() >= deadline) descendants_.kill_children();
    const auto signal = wait_for_signal(signals, Clock::now() + longest_interval);
    is_aborted_ |= signal && signal->si_signo == abort_signal_;
    reap();
  }
}

LoadedServer::Outcome LoadedServer::measure(int server_pid) {
  server_pid_ = server_pid;
  Outcome outcome;
  Instant began = Clock::now();
  const auto figures = await_listening().and_then([this] { return warm_up(); }).and_then([&] {
    descendants_.open_window();
    outcome.start_time = std::chrono::system_clock::now();
    began = Clock::now();
    return run_load();
  });
  outcome.wall = WallTime{Clock::now() - began};
  outcome.runs = descendants_.finish({});
  if (figures) outcome.figures = *figures;
  if (!figures) outcome.failure = why_over_.value_or(figures.error());
  outcome.exit_status = server_status_.value_or(0);
  const bool load_is_at_fault = !figures && !why_over_;
  stop();
  if (load_is_at_fault) std::ignore = write_text(STDERR_FILENO, load_output_);
  return outcome;
}

}  // namespace gcmeter::app
