#pragma once

#include "analysis/tune/laboratory.hpp"

namespace gcmeter::analysis {

/// Finds the smallest heap, searches the space, and confirms the winner on fresh runs, all within the request's budget.
/// `tuning` has the request, and a first run of the command as given that took `first_wall`.
void search(const SearchSpace& space, WallTime first_wall, Laboratory& laboratory, model::Tuning& tuning);

}  // namespace gcmeter::analysis
