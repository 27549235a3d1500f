#pragma once

#include "model/observation.hpp"
#include "model/profile.hpp"

/// A program that uses libgcmeter. Its figures come from its counters, which are as of its last flush.
namespace gcmeter::analysis {

bool is_library_host(const model::Observation& observation);

void add_host_figures(const model::Observation& observation, model::Run& run);

}  // namespace gcmeter::analysis
