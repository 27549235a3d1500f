#pragma once

#include <string>
#include <vector>

#include "model/costs.hpp"

namespace gcmeter::output {

/// Why the run was stopped and where that time went. Without `all`, small rows are folded into one.
std::string account_text(const model::Costs& costs, bool all);

/// The same for where the time of one stop went.
std::string split_text(const std::vector<model::CostRow>& by_work, WallTime stopped);

}  // namespace gcmeter::output
