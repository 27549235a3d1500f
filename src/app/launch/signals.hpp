#pragma once

#include <csignal>
#include <optional>

#include "app/watch/schedule.hpp"

namespace gcmeter::app {

/// Sleeps until the deadline, or until one of the signals comes. They must be blocked.
std::optional<siginfo_t> wait_for_signal(const sigset_t& signals, Instant deadline);

bool is_ctrl_c(const std::optional<siginfo_t>& signal);

/// A shell abandons its loop or script after Ctrl-C only if the child dies of the signal, and then reports status 130.
/// Returns where gcmeter leads its session, and so has no shell above it.
void die_of_ctrl_c();

/// Holds signals back while a file is half written.
class BlockedSignals {
 public:
  explicit BlockedSignals(bool wanted = true);
  BlockedSignals(const BlockedSignals&) = delete;
  BlockedSignals& operator=(const BlockedSignals&) = delete;
  ~BlockedSignals();

 private:
  sigset_t given_{};
};

/// As under nohup.
bool is_ignored(int signal);

/// Blocks the signals with which a user ends a measurement, and returns them.
sigset_t block_interrupts();

sigset_t all_signals();
sigset_t one_signal(int signal);

}  // namespace gcmeter::app
