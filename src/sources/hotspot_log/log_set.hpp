#pragma once

#include <span>
#include <vector>

#include "model/events.hpp"
#include "sources/input/inputs.hpp"

namespace gcmeter::sources::hotspot_log {

/// Reads logs that are given in any order. Files that go on from one another are read as one, and lines that two files
/// share are read once. Returns the names of those with no GC data. It throws `Tangled`.
std::vector<std::string> read_logs(std::span<const input::Input> inputs, model::RunSinks& sinks, model::Names& names);

}  // namespace gcmeter::sources::hotspot_log
