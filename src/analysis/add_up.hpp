#pragma once

#include <vector>

#include "model/profile.hpp"

namespace gcmeter::analysis {

/// The profile of one or more runs. A total is unknown if any of its parts is, and the subject keeps only what all
/// runs share. Wall time is summed, and peak RSS is that of the largest run.
model::Profile add_up(std::vector<model::Run> runs);

}  // namespace gcmeter::analysis
