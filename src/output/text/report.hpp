#pragma once

#include <string>

#include "model/counters.hpp"
#include "model/profile.hpp"

namespace gcmeter::output {

/// The profile for a terminal of 80 columns. With `all`, every run gets a table however many there are.
std::string profile_text(const model::Profile& profile, bool all);

/// A warning, wrapped to 80 columns.
std::string note_text(const model::Warning& warning);

/// A `name=value` line for each counter whose name matches the glob, in order of name.
std::string counters_text(const model::Counters& counters, const std::string& glob);

}  // namespace gcmeter::output
