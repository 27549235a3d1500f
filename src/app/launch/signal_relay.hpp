#pragma once

#include <csignal>
#include <functional>
#include <optional>

#include "sources/file.hpp"

namespace gcmeter::app {

/// Makes a command that shares gcmeter's process group get each signal once, as it would without gcmeter.
///
/// A signal sent to gcmeter alone must be passed on, and one sent to the group must not, but both look the same. So
/// an idle child, the witness, stands in the group and is asked whether it got the signal too.
class SignalRelay {
 public:
  /// All signals must be blocked. If gcmeter is killed, the witness calls `clean_up`.
  SignalRelay(int command_pid, const std::function<void()>& clean_up);
  SignalRelay(const SignalRelay&) = delete;
  SignalRelay& operator=(const SignalRelay&) = delete;
  ~SignalRelay();

  int witness_pid() const { return witness_pid_; }

  void on_signal(const siginfo_t& signal);
  /// Stops gcmeter too if job control stopped the command, since the shell watches gcmeter.
  void on_command_stopped();

 private:
  bool witness_got(int signal) const;

  int command_pid_;
  int witness_pid_ = -1;
  sources::File witness_;
  std::optional<int> stop_requested_;
};

}  // namespace gcmeter::app
