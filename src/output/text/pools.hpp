#pragma once

#include <string>

#include "model/profile.hpp"

namespace gcmeter::output {

/// One line: the most in eden before a collection, and in the other pools after one.
std::string pools_fact(const model::Heap& heap);

/// A table of memory by pool, the age table and the settings, after a blank line.
std::string pools_text(const model::Run& run);

}  // namespace gcmeter::output
