#pragma once

#include <string>

#include "model/tuning.hpp"
#include "output/compare/sheet.hpp"

namespace gcmeter::output {

Sheet tuning_sheet(const model::Tuning& tuning);
/// docs/reference/tune.md describes it.
std::string tuning_json(const model::Tuning& tuning);
/// "G1, 256 MiB", or "as given".
std::string name_of(const model::Candidate& candidate);

}  // namespace gcmeter::output
