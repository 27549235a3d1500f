#pragma once

#include <string>

#include "model/comparison.hpp"

namespace gcmeter::output {

/// With the last output of each, which may hold secrets.
std::string failures_text(const model::Comparison& comparison);
std::string comparison_text(const model::Comparison& comparison);
std::string comparison_markdown(const model::Comparison& comparison, bool with_arguments);

}  // namespace gcmeter::output
