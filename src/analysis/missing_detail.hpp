#pragma once

#include "model/events.hpp"

namespace gcmeter::analysis {

/// Adds a warning for each thing that a log or recording cannot answer, with the option that would.
void explain_missing_detail(const model::RunFacts& facts, bool is_recording, model::Run& run);

/// Removes those warnings, and the like, whose figures another source has since supplied.
void drop_answered_warnings(model::Run& run);

}  // namespace gcmeter::analysis
