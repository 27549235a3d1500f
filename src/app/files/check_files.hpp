#pragma once

#include <span>
#include <string>

#include "model/gate.hpp"
#include "model/query.hpp"
#include "model/result.hpp"

namespace gcmeter::app {

/// Files are joined as `report` joins them, each run is one sample, and a folder stands for the files in it.
Result<model::GateResult> check_files(std::span<const std::string> candidate, std::span<const std::string> baseline,
                                      const model::GateRules& rules, const model::Query& query);

}  // namespace gcmeter::app
