#pragma once

#include <vector>

#include "analysis/merge/recorded_run.hpp"

namespace gcmeter::analysis {

/// One for each run of a JVM, however many files show it, in order of start where that is known. One that may be
/// another once more is marked with `may_repeat`.
std::vector<model::MeasuredRun> distinct_runs(std::vector<RecordedRun> recorded);

}  // namespace gcmeter::analysis
