#pragma once

#include <string>

#include "model/profile.hpp"

namespace gcmeter::output {

/// The tables of who allocates, whose objects stay and who calls System.gc(). Empty without a recording.
std::string allocation_text(const model::Run& run, bool all);

}  // namespace gcmeter::output
