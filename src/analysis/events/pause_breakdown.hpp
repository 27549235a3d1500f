#pragma once

#include <span>
#include <string>
#include <vector>

#include "model/events.hpp"

namespace gcmeter::analysis {

/// The rows under the root of a tree that took at least 1% of it, and termination. Each is compared with its share of
/// the other samples in `phases`.
std::vector<model::Step> breakdown_of(const model::PhasesEvent& tree, std::span<const model::Phase> phases);

}  // namespace gcmeter::analysis
