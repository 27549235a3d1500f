#pragma once

#include <vector>

#include "model/evidence.hpp"

namespace gcmeter::analysis {

/// The contents of the last of these dumps and histograms of one JVM, with what grew since the first. Those that have a
/// time are put in order of it, and the others stay as they were given. There is at least one.
model::HeapContents joined_snapshots(std::vector<model::HeapContents> all);

/// The same for two that have been joined already, in this order.
model::HeapContents growth_between(const model::HeapContents& before, model::HeapContents after);

/// Gives the dumps and histograms to the run that they are of. If that is none of these, they become a run of their
/// own.
void add_snapshots(std::vector<model::HeapContents> all, std::vector<model::MeasuredRun>& runs);

}  // namespace gcmeter::analysis
