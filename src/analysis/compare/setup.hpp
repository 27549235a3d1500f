#pragma once

#include "model/difference.hpp"

namespace gcmeter::analysis {

/// Lists how the two sides' JVMs, heaps and machines differ.
void add_setup(model::Difference& difference);

/// Whether all the runs did one job from start to end, as far as what they allocated shows. `ended_by_themselves` says
/// that none was a server that somebody stopped.
bool did_the_same_job(std::span<const model::Run> before, std::span<const model::Run> after, bool ended_by_themselves);

}  // namespace gcmeter::analysis
