#pragma once

#include <string>

#include "model/profile.hpp"

namespace gcmeter::output {

struct TextDetail {
  bool all = false;
  bool stops_may_overlap = false;  ///< As those of JVMs that ran at once, which have no share of wall time.
};

/// The labelled lines about a run: what was read, pauses, safepoints, stalls, causes and heap.
std::string facts_text(const model::Run& run, const TextDetail& detail);

}  // namespace gcmeter::output
