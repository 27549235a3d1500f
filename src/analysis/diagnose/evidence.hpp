#pragma once

#include <string>
#include <vector>

#include "analysis/account/split.hpp"

namespace gcmeter::analysis {

/// A sentence for each figure that shows this cause in the stop, which must still have its `times`.
std::vector<std::string> evidence_for(model::Cause cause, const model::Stop& stop, const Split& split,
                                      const model::Run& run);

}  // namespace gcmeter::analysis
