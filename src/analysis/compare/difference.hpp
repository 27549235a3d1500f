#pragma once

#include "model/difference.hpp"

namespace gcmeter::analysis {

/// A fifth of the shortest run that shows its JVM's start, and at most five minutes.
WallTime usual_warm_up(std::span<const model::Run> runs);

/// From the two sides, finds what changed. docs/reference/tune.md has the method.
void find_differences(model::Difference& difference);

}  // namespace gcmeter::analysis
