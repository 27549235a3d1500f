#pragma once

#include <span>
#include <string>

#include "model/profile.hpp"

/// The one place that says whether a run is healthy. That no rule found anything is not enough for it.
namespace gcmeter::analysis {

/// `found` are its findings, ranked. `has_its_start` says that its figures begin with the start of the process.
model::RunVerdict verdict_on(const model::Run& run, std::span<const model::Finding> found, bool has_its_start,
                             std::span<const model::Budget> goals);
/// For a profile whose runs have their verdicts, and whose total has its findings.
model::RunVerdict verdict_on(const model::Profile& profile);

/// Why no figure of the run can give an all-clear: its input is all but empty, or the process died. Otherwise empty.
std::string why_nothing_passes(const model::Run& run);
/// The same, or else why a stop that matters may be missing from it.
std::string why_stops_may_be_unseen(const model::Run& run);

/// The start of a sentence on a share that would be a finding if the run were longer. Otherwise empty.
std::string high_share_of_a_short_run(const model::Run& run);

}  // namespace gcmeter::analysis
