#pragma once

#include <optional>

#include "model/counters.hpp"
#include "model/host.hpp"

namespace gcmeter::runtimes::hotspot {

model::HeapUse heap_of(const model::Counters& counters, std::optional<model::Collector> collector);

}  // namespace gcmeter::runtimes::hotspot
