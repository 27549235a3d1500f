#include "app/signals.hpp"

namespace gcmeter::app {

std::optional<siginfo_t> wait_for_signal(const sigset_t& signals, Instant deadline) {
  const Span left = std::max(deadline - Clock::now(), Span{});
  const timespec timeout{.tv_sec = left.count() / 1'000'000'000, .tv_nsec = left.count() % 1'000'000'000};
  siginfo_t info{};
  if (::sigtimedwait(&signals, &info, &timeout) < 0) return std::nullopt;
  return info;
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
