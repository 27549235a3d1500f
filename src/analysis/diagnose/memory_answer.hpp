#pragma once

#include "model/profile.hpp"

namespace gcmeter::analysis {

/// Gives a run's `memory` the limits that its settings have, and the sentence that sums it up.
void answer_for_memory(model::Run& run);

}  // namespace gcmeter::analysis
