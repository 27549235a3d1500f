#pragma once

#include <optional>
#include <span>
#include <vector>

#include "model/comparison.hpp"

namespace gcmeter::analysis {

/// A configuration's runs. Each list is empty if it is unknown.
struct Costs {
  std::vector<double> total{};
  std::vector<double> of_gc{};
};

/// Each mean total over the smallest mean remainder, with a seeded bootstrap. Nothing if no remainder is known.
std::optional<model::Overhead> lower_bound_overhead(std::span<const Costs> configurations,
                                                    std::size_t resamples = 4000);

}  // namespace gcmeter::analysis
