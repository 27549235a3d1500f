#pragma once

#include "model/profile.hpp"

namespace gcmeter::analysis {

/// Sets the stop's cause, trigger, evidence and remedy.
void explain_stop(model::Stop& stop, const model::Run& run);

}  // namespace gcmeter::analysis
