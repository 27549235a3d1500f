#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/events.hpp"
#include "sources/input/inputs.hpp"

namespace gcmeter::sources::openj9_log {

/// Whether the start of a file is that of OpenJ9's -verbose:gc, or of IBM's J9 from Java 7.
bool fits(std::string_view head);

/// Reads any number of files, and gives each life of a JVM its own run. Returns the names of those with no GC data.
std::vector<std::string> read_logs(std::span<const input::Input> inputs, model::RunSinks& sinks, model::Names& names);

}  // namespace gcmeter::sources::openj9_log
