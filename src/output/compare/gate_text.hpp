#pragma once

#include <string>

#include "model/gate.hpp"
#include "output/compare/sheet.hpp"

namespace gcmeter::output {

std::string gate_text(const model::GateResult& result);
Sheet gate_sheet(const model::GateResult& result);
std::string gate_json(const model::GateResult& result);

}  // namespace gcmeter::output
