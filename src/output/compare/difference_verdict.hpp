#pragma once

#include <string>
#include <vector>

#include "model/difference.hpp"

namespace gcmeter::output {

/// The first sentence says whether the change helped, by the gravest figure that moved. Both sides have runs.
std::vector<std::string> verdict_of(const model::Difference& difference);

/// Whether the two sides are shown to have had different loads.
bool load_differs(const model::Difference& difference);

}  // namespace gcmeter::output
