#pragma once

#include <optional>
#include <span>
#include <vector>

#include "model/comparison.hpp"

/// docs/reference/compare.md gives the methods and their sources. Values are never negative, and intervals are at 95%.
namespace gcmeter::analysis::statistics {

using Values = std::span<const double>;

double mean_of(Values values);
/// Nothing without a value. These values may be negative.
std::optional<double> median(std::vector<double> values);

/// Student's interval, with Willink's correction for skew. There must be a value.
model::Estimate mean_with_interval(Values values);

struct Welch {
  double t = 0;
  double degrees_of_freedom = 0;
  double p = 1;                  ///< Two-sided.
  model::Interval difference{};  ///< Of the first mean less the second.
};
/// Each side needs two values, which may be negative.
Welch welch(Values a, Values b);

/// Welch's test on logarithms, or on the values themselves if there is a zero.
double p_of_difference(Values a, Values b);

/// The p-values after Holm's correction, in the same order.
std::vector<double> holm(Values p);

/// Of the first over the second: that of geometric means with Welch's interval, or, if there is a zero, that of means
/// with Fieller's. Zero over zero is 1. The interval needs two values a side.
model::Estimate ratio(Values a, Values b);

/// How many values a side would, four times in five, put the ratio's interval on one side of the limit, if the truth
/// is as estimated. Each side needs two values.
std::optional<std::size_t> runs_to_decide(Values a, Values b, double limit, std::size_t least, std::size_t most);

/// What a further value stays below with this probability, if their logarithms are normal. There must be two.
double prediction_bound(Values values, double probability);

/// The share of resamples to cut from each end for an interval. It is less than 2.5%, to make up for a small sample.
double bootstrap_tail(std::size_t sample_size);

}  // namespace gcmeter::analysis::statistics
