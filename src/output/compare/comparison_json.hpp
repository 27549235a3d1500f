#pragma once

#include <string>

#include "model/comparison.hpp"

namespace gcmeter::output {

/// docs/reference/compare.md describes it.
std::string comparison_json(const model::Comparison& comparison, bool with_arguments);

/// That document, and the script that draws it.
std::string comparison_html(const model::Comparison& comparison, bool with_arguments);

}  // namespace gcmeter::output
