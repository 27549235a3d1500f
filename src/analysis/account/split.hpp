#pragma once

#include <optional>

#include "model/evidence.hpp"

namespace gcmeter::analysis {

/// The parts of one stop, in nanoseconds. They add up to it.
using Split = model::Each<model::Part, double>;

/// Splits a stop by its phases, and takes out of those the time for which its threads did not run, or ran in the
/// kernel. `seen` is what the kernel counted around it, if anything.
Split split_stop(const model::StopTimes& times, const model::Scheduling* seen);

/// The row of the account that has the part.
model::Work row_of(model::Part part);

/// How much of a part any stop of that length may have, with nothing wrong.
double ordinary_ns(model::Part part, double whole_ns = 0);

}  // namespace gcmeter::analysis
