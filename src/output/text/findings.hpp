#pragma once

#include <string>

#include "model/profile.hpp"

namespace gcmeter::output {

/// The few findings that matter, or that nothing stands out. It is empty for a run that has no GC figures.
std::string findings_text(const model::Run& run, bool all);

/// What to say of a run without findings.
std::string all_clear(const model::Run& run);

}  // namespace gcmeter::output
