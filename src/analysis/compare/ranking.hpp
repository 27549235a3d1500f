#pragma once

#include "model/comparison.hpp"

namespace gcmeter::analysis {

/// From the configurations' samples, adds the rankings, the overheads and the notes on them.
void conclude(model::Comparison& comparison);

}  // namespace gcmeter::analysis
