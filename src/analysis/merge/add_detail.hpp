#pragma once

#include "model/profile.hpp"

namespace gcmeter::analysis {

/// Adds a run's phases, triggers, heap and utilisation to a total. Quantiles and rates have no sum.
void add_detail(model::Run& total, const model::Run& part);

/// Adds the phases that are at least so deep, where a root has depth 1.
void add_phases(std::vector<model::Phase>& total, const std::vector<model::Phase>& part, std::size_t least_depth = 0);

/// Makes the total's worst stops the longest of all runs, placed from the total's start.
void gather_worst_stops(model::Profile& profile);

}  // namespace gcmeter::analysis
