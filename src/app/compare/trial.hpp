#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "app/logs/logging.hpp"
#include "app/watch/schedule.hpp"
#include "model/comparison.hpp"
#include "model/load.hpp"
#include "model/result.hpp"

namespace gcmeter::app {

/// One run of a command for `compare`.
struct Trial {
  std::optional<model::Profile> profile{};  ///< Empty if the command could not start.
  std::optional<model::Configuration::Failure> failure{};
  std::optional<int> interrupted_by{};
};

struct TrialHooks {
  std::function<std::string(const model::Profile&)> to_json;  ///< Called in another process, to hand the profile over.
  std::function<void()> tick;                                 ///< About once a second.
  Span grace = std::chrono::seconds{3};                       ///< For a command to end after SIGTERM.
};

/// From then on SIGINT, SIGTERM and SIGHUP end a trial, and not gcmeter.
void catch_interrupts();

/// Fails if input waits in a pipe or a socket, since only one run could have it.
Result<void> check_input();

/// Measures the command from a child process, in a session of its own. Its output is not shown. If gcmeter's input is
/// a file, every trial reads it from the same place, and otherwise a trial has no input.
Result<Trial> run_trial(std::span<const std::string> command, Logging logging,
                        const std::optional<model::LoadPlan>& load, std::optional<Span> timeout,
                        const TrialHooks& hooks);

}  // namespace gcmeter::app
