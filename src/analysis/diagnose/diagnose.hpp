#pragma once

#include <map>
#include <span>

#include "model/evidence.hpp"

namespace gcmeter::analysis {

/// The findings and the verdict of a run that has its costs, and the causes of its stops. The findings that a saved
/// profile has are kept, since the evidence for them is gone.
model::Diagnosis diagnose(const model::Run& run, const model::Evidence& evidence, std::span<const model::Budget> goals);

/// Puts risks and failures first, and the others in order of their cost. `run` is what they are about.
void rank_findings(std::vector<model::Finding>& all, const model::Run& run);

std::vector<std::string_view> finding_codes();

/// The codes that a run could not have shown, each with a sentence that says why.
std::map<std::string_view, std::string_view> findings_out_of_sight(const model::Run& run);

/// The page that lists every kind of finding.
std::string findings_reference();

}  // namespace gcmeter::analysis
