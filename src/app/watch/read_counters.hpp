#pragma once

#include <string>

#include "model/counters.hpp"
#include "model/result.hpp"

namespace gcmeter::app {

/// The counters of a process, of a file, or of standard input for "-". HotSpot names its files by pid, so a number
/// that is both a file here and a process with other counters is refused as ambiguous.
Result<model::Counters> read_counters(const std::string& pid_or_file);

}  // namespace gcmeter::app
