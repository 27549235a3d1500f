#pragma once

#include <csignal>
#include <optional>

#include "app/schedule.hpp"

namespace gcmeter::app {

/// Sleeps until the deadline, or until one of the signals comes. They must be blocked.
std::optional<siginfo_t> wait_for_signal(const sigset_t& signals, Instant deadline);

sigset_t all_signals();
sigset_t one_signal(int signal);

}  // namespace gcmeter::app
