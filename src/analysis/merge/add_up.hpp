#pragma once

#include <vector>

#include "model/profile.hpp"

namespace gcmeter::analysis {

/// The profile of one or more runs. Pauses that a run lacks make their total a lower bound, and any other total is
/// unknown if one of its parts is. Runs that `may_repeat` are left out, and the subject keeps only what all
/// runs share. Wall time is summed, and peak RSS is that of the largest run. It concludes nothing.
model::Profile add_up(std::vector<model::Run> runs);

/// Makes the total's worst stops the longest of all runs, placed from the total's start.
void gather_worst_stops(model::Profile& profile);

}  // namespace gcmeter::analysis
