#pragma once

#include <string>

#include "model/profile.hpp"

namespace gcmeter::output {

/// What a report opens with.
std::string verdict_text(const model::Profile& profile);

/// The few findings that matter.
std::string findings_text(const model::Run& run, bool all);

}  // namespace gcmeter::output
