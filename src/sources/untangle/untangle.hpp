#pragma once

#include <span>
#include <string>
#include <vector>

#include "model/events.hpp"
#include "sources/input/inputs.hpp"

/// Reads logs whose lines are not as one JVM wrote them. It spools them, and then:
/// 1. deals them into streams by their labels (`streams`);
/// 2. turns each round if it is newest first, and drops its copies (`order`, `copies`);
/// 3. cuts it into pieces that are in order (`pieces`), after parting or sorting it if those overlap (`writers`);
/// 4. joins the pieces of each JVM (`lives`), and hands its lines to the ordinary reader.
namespace gcmeter::sources::untangle {

/// Returns the names of the files with no GC data.
std::vector<std::string> read_logs(std::span<const input::Input> inputs, model::RunSinks& sinks, model::Names& names);

}  // namespace gcmeter::sources::untangle
