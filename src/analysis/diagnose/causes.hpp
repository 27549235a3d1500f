#pragma once

#include "findings/finding_kind.hpp"

namespace gcmeter::analysis {

/// The stop with its split, cause, trigger, evidence and remedy. Its cause is the largest part of its own split.
model::Stop explained(model::Stop stop, const findings::Case& c);

}  // namespace gcmeter::analysis
