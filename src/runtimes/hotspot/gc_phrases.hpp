#pragma once

#include <optional>
#include <string_view>

#include "model/collector.hpp"

/// What the words in HotSpot's logs and recordings say about the collector.
namespace gcmeter::runtimes::hotspot {

/// From "Using G1".
std::optional<model::Collector> collector_announced(std::string_view line);

struct Clue {
  model::Collector collector;
  bool certain;  ///< Otherwise another collector may use the words too.
};

/// From the name of a pause, a phase, a cause, a generation, a VM operation or a JFR collector.
std::optional<Clue> clue_in(std::string_view name);

/// Whether ZGC logs the phase at the top level of a generation. Its other timings lie inside those.
bool is_main_zgc_phase(std::string_view name);

}  // namespace gcmeter::runtimes::hotspot
