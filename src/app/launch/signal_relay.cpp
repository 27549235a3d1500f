#include "app/launch/signal_relay.hpp"

#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "app/launch/signals.hpp"

namespace gcmeter::app {
namespace {

bool is_job_control_stop(int signal) {
  return signal == SIGTSTP || signal == SIGTTIN || signal == SIGTTOU;
}

/// A terminal sends these to its whole foreground group.
bool is_from_terminal(const siginfo_t& signal) {
  const int number = signal.si_signo;
  return signal.si_code == SI_KERNEL &&
         (number == SIGINT || number == SIGQUIT || number == SIGWINCH || is_job_control_stop(number));
}

/// Answers each signal number with itself if that signal is pending, or else with its negative.
[[noreturn]] void be_witness(int socket, const std::function<void()>& clean_up) {
  // Under gcmeter's name, `pkill gcmeter` would look like a signal to the group.
  ::prctl(PR_SET_NAME, "signal-witness");
  std::memset(program_invocation_name, ' ', std::strlen(program_invocation_name));
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) ::close(stream);
  int signal = 0;
  while (::read(socket, &signal, sizeof signal) == sizeof signal) {
    const int answer = wait_for_signal(one_signal(signal), Instant{}) ? signal : -signal;
    if (::write(socket, &answer, sizeof answer) < 0) break;
  }
  clean_up();
  ::_exit(0);
}

}  // namespace

SignalRelay::SignalRelay(int command_pid, const std::function<void()>& clean_up) : command_pid_{command_pid} {
  // Without a witness a signal to the group reaches the command twice, which is no reason to give up the run.
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) return;
  witness_ = sources::File{ends[0]};
  const sources::File far_end{ends[1]};
  const timeval patience{.tv_sec = 1, .tv_usec = 0};
  ::setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  witness_pid_ = ::fork();
  if (witness_pid_ != 0) return;
  ::close(ends[0]);
  be_witness(ends[1], clean_up);
}

SignalRelay::~SignalRelay() {
  // It may have died and been reaped already, and then its id is no longer ours to signal.
  if (witness_pid_ <= 0 || ::waitpid(witness_pid_, nullptr, WNOHANG) != 0) return;
  ::kill(witness_pid_, SIGKILL);
  ::waitpid(witness_pid_, nullptr, 0);
}

bool SignalRelay::witness_got(int signal) const {
  if (::send(witness_.descriptor(), &signal, sizeof signal, MSG_NOSIGNAL | MSG_DONTWAIT) < 0) return false;
  int answer = 0;
  while (::recv(witness_.descriptor(), &answer, sizeof answer, 0) == sizeof answer) {
    if (answer == signal || answer == -signal) return answer == signal;
  }
  return false;
}

void SignalRelay::on_signal(const siginfo_t& signal) {
  const int number = signal.si_signo;
  const bool to_group = witness_got(number) || is_from_terminal(signal);
  const bool command_got_it = to_group && ::getpgid(command_pid_) == ::getpgrp();
  const bool meant_for_parent = !to_group && signal.si_code <= 0 && signal.si_pid == command_pid_;
  if (!command_got_it && !meant_for_parent) ::kill(command_pid_, number);
  if (is_job_control_stop(number)) stop_requested_ = number;
  if (number == SIGCONT) stop_requested_.reset();
}

void SignalRelay::on_command_stopped() {
  if (!stop_requested_) return;
  const sigset_t stop = one_signal(*stop_requested_);
  ::raise(*stop_requested_);
  stop_requested_.reset();
  ::sigprocmask(SIG_UNBLOCK, &stop, nullptr);
  ::sigprocmask(SIG_BLOCK, &stop, nullptr);
}

}  // namespace gcmeter::app
