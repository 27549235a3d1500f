#pragma once

#include <string>

#include "model/profile.hpp"

namespace gcmeter::output {

/// A table of memory by pool, after a blank line. With `all`, the age table and the options follow it.
std::string pools_text(const model::Run& run, bool all);

}  // namespace gcmeter::output
