#pragma once

#include <string>

#include "model/gate.hpp"

namespace gcmeter::output {

std::string gate_text(const model::GateResult& result);

}  // namespace gcmeter::output
