#pragma once

#include "model/profile.hpp"

namespace gcmeter::analysis {

/// Adds a run's phases, triggers, heap and utilisation to a total. Quantiles and rates have no sum.
void add_detail(model::Run& total, const model::Run& part);

/// Makes the total's worst stops the longest of all runs, placed from the total's start.
void gather_worst_stops(model::Profile& profile);

}  // namespace gcmeter::analysis
