#pragma once

#include <span>
#include <string>

#include "model/group_rule.hpp"
#include "model/observation.hpp"
#include "model/profile.hpp"

namespace gcmeter::analysis {

/// Turns what was seen of a process into figures. Each figure that stays unknown gets a warning.
model::Run live_run(const model::Observation& observation, std::span<const model::GroupRule> rules);

/// The figures in a saved hsperfdata file.
model::Run counters_run(const model::Counters& counters);

/// Why a process has no counters, and what to do about it.
std::string explain_missing_counters(const model::Identity& identity, const model::CountersGap& gap);

}  // namespace gcmeter::analysis
