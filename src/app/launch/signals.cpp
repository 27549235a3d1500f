#include "app/launch/signals.hpp"

#include <unistd.h>

namespace gcmeter::app {

std::optional<siginfo_t> wait_for_signal(const sigset_t& signals, Instant deadline) {
  const Span left = std::max(deadline - Clock::now(), Span{});
  const timespec timeout{.tv_sec = left.count() / 1'000'000'000, .tv_nsec = left.count() % 1'000'000'000};
  siginfo_t info{};
  if (::sigtimedwait(&signals, &info, &timeout) < 0) return std::nullopt;
  return info;
}

bool is_ctrl_c(const std::optional<siginfo_t>& signal) {
  return signal && signal->si_signo == SIGINT && signal->si_code == SI_KERNEL;
}

void die_of_ctrl_c() {
  if (::getsid(0) == ::getpid()) return;
  const sigset_t interrupt = one_signal(SIGINT);
  ::raise(SIGINT);
  ::sigprocmask(SIG_UNBLOCK, &interrupt, nullptr);
}

BlockedSignals::BlockedSignals(bool wanted) {
  const sigset_t everything = all_signals();
  ::sigprocmask(SIG_BLOCK, wanted ? &everything : nullptr, &given_);
}

BlockedSignals::~BlockedSignals() {
  // A write past `ulimit -f` has failed, and is reported as an error.
  wait_for_signal(one_signal(SIGXFSZ), Instant{});
  ::sigprocmask(SIG_SETMASK, &given_, nullptr);
}

bool is_ignored(int signal) {
  struct sigaction given{};
  return ::sigaction(signal, nullptr, &given) == 0 && given.sa_handler == SIG_IGN;
}

sigset_t block_interrupts() {
  sigset_t signals = one_signal(SIGINT);
  ::sigaddset(&signals, SIGTERM);
  if (!is_ignored(SIGHUP)) ::sigaddset(&signals, SIGHUP);
  ::sigprocmask(SIG_BLOCK, &signals, nullptr);
  return signals;
}

sigset_t all_signals() {
  sigset_t signals;
  ::sigfillset(&signals);
  return signals;
}

sigset_t one_signal(int signal) {
  sigset_t signals;
  ::sigemptyset(&signals);
  ::sigaddset(&signals, signal);
  return signals;
}

}  // namespace gcmeter::app
