#pragma once

#include <string>

#include "model/profile.hpp"

namespace gcmeter::output {

/// A stop taken apart: its cause and evidence, a timeline, its phases and a bar for each worker.
std::string stop_text(const model::Stop& stop);

/// A timeline of the cycle, and then each of its stops and concurrent phases.
std::string cycle_text(const model::Cycle& cycle, std::int64_t gc_id);

/// A line for each of the first few of the worst stops.
std::string stops_list(std::string_view title, const std::vector<model::Stop>& stops);

}  // namespace gcmeter::output
