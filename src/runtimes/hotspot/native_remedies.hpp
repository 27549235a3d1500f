#pragma once

#include "findings/native_memory.hpp"

namespace gcmeter::runtimes::hotspot {

/// What counts against the process's limit beside its heap, as it was measured. Nothing without a split.
std::optional<std::int64_t> held_beside_the_heap(const findings::Case& c);

/// HotSpot's remedy and options for the use that a finding blames, if it blames one.
void advise_on_use(const findings::Case& c, findings::Found& found);

}  // namespace gcmeter::runtimes::hotspot
