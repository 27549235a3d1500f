#pragma once

#include <span>
#include <string>

#include "model/counters.hpp"
#include "model/profile.hpp"

namespace gcmeter::output {

/// The profile for a terminal of 80 columns. With `all`, every run gets a table however many there are.
std::string profile_text(const model::Profile& profile, bool all);

/// A library host's kinds of cycle, after a blank line. Empty where the table would only repeat the pauses.
std::string cycle_kinds_text(std::span<const model::CycleKind> kinds);

/// A warning, wrapped to 80 columns.
std::string note_text(const model::Warning& warning);

/// A `name=value` line for each counter whose name matches the glob, in order of name.
std::string counters_text(const model::Counters& counters, const std::string& glob);

/// What `memory` prints.
std::string memory_text(const model::Profile& profile);
/// What `explain` says first of a JVM that was killed for memory. Empty for any other.
std::string kill_text(const model::Run& run);

}  // namespace gcmeter::output
