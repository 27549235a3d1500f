#pragma once

#include <span>
#include <string>

#include "model/evidence.hpp"
#include "model/group_rule.hpp"
#include "model/observation.hpp"

namespace gcmeter::analysis {

/// Turns what was seen of a process into figures. Each figure that stays unknown gets a warning.
model::MeasuredRun live_run(const model::Observation& observation, std::span<const model::GroupRule> rules);

/// The figures in a saved hsperfdata file.
model::Run counters_run(const model::Counters& counters);

}  // namespace gcmeter::analysis
