#pragma once

#include <optional>

#include "model/answer.hpp"

namespace gcmeter::analysis {

/// Chooses the stops that lie in the focus, and decides whether their absence clears GC. Only the recorder's files can
/// do that, since a log does not show that it is complete.
model::Answer answer_for(const model::Profile& profile, const std::optional<model::Focus>& focus);

}  // namespace gcmeter::analysis
