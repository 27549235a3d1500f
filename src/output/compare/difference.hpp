#pragma once

#include <string>

#include "model/difference.hpp"
#include "output/compare/sheet.hpp"

namespace gcmeter::output {

Sheet difference_sheet(const model::Difference& difference);
/// docs/reference/tune.md describes it.
std::string difference_json(const model::Difference& difference);

}  // namespace gcmeter::output
