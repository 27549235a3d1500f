#pragma once

#include <span>

#include "model/profile.hpp"
#include "model/sizing.hpp"

namespace gcmeter::analysis {

/// Runs with the same name, collector and largest heap are one service, which is sized for the run that needs most. The
/// services that can save most come first.
std::vector<model::ServiceSizing> size_services(std::span<const model::Run> runs, const model::SizeRequest& request);

}  // namespace gcmeter::analysis
