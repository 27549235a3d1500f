#pragma once

#include "model/events.hpp"
#include "model/profile.hpp"

namespace gcmeter::analysis {

/// The last step of building a run. It takes back the figures that the input cannot support, marks those that are only
/// bounds, and notes why.
void settle_figures(const model::RunFacts& facts, model::MeasuredRun& run);

}  // namespace gcmeter::analysis
