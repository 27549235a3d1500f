#pragma once

#include <span>

#include "model/tuning.hpp"

namespace gcmeter::analysis {

/// A run's metrics, where those of pauses take in stalls and the way to safepoints. Otherwise a collector could meet a
/// goal on pauses by holding the application up in another way.
model::Sample sample_with_all_delays(const model::Run& run);

/// What the runs allocated in all. Nothing if the log of one lacks collections.
std::optional<model::TuneTrial::Work> work_of(std::span<const model::Run> runs);

}  // namespace gcmeter::analysis
