#pragma once

#include <span>
#include <string>

#include "model/gate.hpp"

namespace gcmeter::analysis {

/// One run, which may be in several files.
struct GateSample {
  std::string file;
  model::Profile profile;
};

/// It throws `InputError` if a file lacks a metric, or is of a run that failed.
model::GateResult judge(std::span<const GateSample> candidate, std::span<const GateSample> baseline,
                        const model::GateRules& rules);

model::IncreaseResult judge_increase(std::span<const double> candidate, std::span<const double> baseline,
                                     double max_increase);

}  // namespace gcmeter::analysis
