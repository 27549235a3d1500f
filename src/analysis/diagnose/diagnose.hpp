#pragma once

#include <map>

#include "model/profile.hpp"

namespace gcmeter::analysis {

/// Gives a run that has all its figures the causes of its stops, and its findings. What a saved profile has is kept.
void diagnose(model::Run& run);

/// Sets the findings of a profile of several runs: the costliest of each kind.
void gather_findings(model::Profile& profile);

std::vector<std::string_view> finding_codes();

/// The codes that a run could not have shown, each with a sentence that says why.
std::map<std::string_view, std::string_view> findings_out_of_sight(const model::Run& run);

/// The page that lists every kind of finding.
std::string findings_reference();

}  // namespace gcmeter::analysis
