#pragma once

#include "analysis/tune/laboratory.hpp"

namespace gcmeter::analysis {

/// From a run of the command as given: the collectors that its JDK may have, and the options that its findings point
/// to.
SearchSpace space_for(const model::Run& given, const model::TuneRequest& request, std::int64_t free_bytes);

/// A run's metrics, where those of pauses take in stalls and the way to safepoints, so that no trick meets a goal.
model::Sample honest_sample(const model::Run& run);

}  // namespace gcmeter::analysis
