#pragma once

#include <optional>
#include <span>
#include <string>

#include "app/launch/launch.hpp"
#include "app/logs/logging.hpp"
#include "model/group_rule.hpp"
#include "model/load.hpp"
#include "model/profile.hpp"
#include "model/query.hpp"

namespace gcmeter::app {

struct Measurement {
  std::span<const model::GroupRule> rules{};
  Logging logging{};
  model::Query query{};
  /// For a command that only gcmeter wants. This signal kills all its processes, and so does its end after SIGTERM.
  std::optional<int> abort_signal{};
  /// Finds single stops where there is no log. That takes CPU time, which a comparison cannot spare.
  bool polls_stops = false;
  /// The command is then a server, which `LoadedServer` measures. The `failure` of the profile's command says why not.
  std::optional<model::LoadPlan> load{};
};

/// Runs a command to its end, and measures every JVM that it starts. The profile's `command` is set.
tl::expected<model::Profile, LaunchError> measure_command(std::span<const std::string> command, const Measurement& how);

}  // namespace gcmeter::app
