#pragma once

#include <optional>

#include "analysis/merge/recorded_run.hpp"

namespace gcmeter::analysis {

/// Whether two files show the same part of one life of a JVM, so that adding them up would count it twice. Nothing if
/// there is no way to tell. It compares figures, for files whose lines cannot be compared: `sources/logs` has already
/// joined the logs that share lines. docs/reference/inputs.md has the rules.
std::optional<bool> are_same_run(const RecordedRun& first, const RecordedRun& second);

}  // namespace gcmeter::analysis
