#pragma once

#include <optional>

#include "model/counters.hpp"
#include "model/host.hpp"
#include "model/profile.hpp"

namespace gcmeter::runtimes::hotspot {

model::HeapUse heap_of(const model::Counters& counters, std::optional<model::Collector> collector);

/// Adds the heap's limits to the settings, and the pools as the last collection left them.
void add_memory(const model::Counters& counters, model::Run& run);

/// Whether the last collections left no room. Counters alone cannot show more than that an OutOfMemoryError is
/// possible.
std::optional<model::OutOfMemory> lack_of_memory_in(const model::Counters& counters);

}  // namespace gcmeter::runtimes::hotspot
