#pragma once

#include <span>
#include <string>

#include "model/result.hpp"

namespace gcmeter::app {

/// The exit statuses of `env`, for when the command does not get to choose one.
enum LaunchStatus : unsigned char { own_failure = 125, cannot_execute = 126, not_found = 127 };

struct LaunchError {
  LaunchStatus status = own_failure;
  std::string message{};
};

/// Replaces this process with the command, found on PATH. It returns only if that fails, and `errno` then says why.
void become(std::span<const std::string> command);

/// Starts a command with the descriptors, limits, signal mask and dispositions that gcmeter was given, and returns its
/// pid. From then on gcmeter has all signals blocked, holds neither standard input nor output, and inherits the
/// command's orphans. The command is killed if gcmeter is.
tl::expected<int, LaunchError> launch(std::span<const std::string> command);

}  // namespace gcmeter::app
