#pragma once

#include <span>

#include "model/events.hpp"
#include "sources/input/inputs.hpp"

namespace gcmeter::sources::jfr {

/// Reads recordings that are given in any order. Chunks that go on from one another are one run, and a chunk that is in
/// two files is read once. Returns the names of those with no GC data.
std::vector<std::string> read_recordings(std::span<const input::Input> inputs, model::RunSinks& sinks,
                                         model::Names& names);

}  // namespace gcmeter::sources::jfr
