#include "analysis/compare/statistics.hpp"

#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/statistics/univariate_statistics.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace gcmeter::analysis::statistics {
namespace {

namespace math = boost::math;

constexpr double infinity = std::numeric_limits<double>::infinity();

double count(Values values) {
  return static_cast<double>(values.size());
}

double t_quantile(double degrees_of_freedom, double probability = 0.975) {
  return math::quantile(math::students_t{degrees_of_freedom}, probability);
}

double variance_of(Values values) {
  const auto [least, most] = std::ranges::minmax(values);
  return least == most ? 0 : math::statistics::sample_variance(values.begin(), values.end());
}

bool has_zero(Values a, Values b) {
  return std::ranges::min(a) <= 0 || std::ranges::min(b) <= 0;
}

std::vector<double> logarithms(Values values) {
  std::vector<double> logs(values.size());
  std::ranges::transform(values, logs.begin(), [](double value) { return std::log(value); });
  return logs;
}

/// The chance that shuffling would part two sets of equal values as cleanly.
double p_of_clean_split(Values a, Values b) {
  double p = 2;
  for (std::size_t i = 1; i <= a.size(); ++i) p *= static_cast<double>(i) / static_cast<double>(b.size() + i);
  return std::min(p, 1.0);
}

/// The ratios r for which the mean of a, less r times that of b, cannot be told from zero.
model::Interval fieller(Values a, Values b) {
  const double t = t_quantile(std::min(count(a), count(b)) - 1);
  const double square = std::pow(mean_of(b), 2) - (t * t * variance_of(b) / count(b));
  const double constant = std::pow(mean_of(a), 2) - (t * t * variance_of(a) / count(a));
  const double product = mean_of(a) * mean_of(b);
  const double sum = product + std::sqrt(std::max((product * product) - (square * constant), 0.0));
  model::Interval interval{0, square > 0 ? sum / square : infinity};
  if (constant > 0) interval.low = sum > 0 ? constant / sum : infinity;
  return interval;
}

}  // namespace

double mean_of(Values values) {
  return math::statistics::mean(values.begin(), values.end());
}

std::optional<double> median(std::vector<double> values) {
  if (values.empty()) return std::nullopt;
  std::ranges::sort(values);
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

model::Estimate mean_with_interval(Values values) {
  const double mean = mean_of(values);
  if (values.size() < 2) return {mean};
  const double n = count(values);
  const double error = std::sqrt(variance_of(values) / n);
  double a = 0;
  if (error > 0 && n > 2) {
    const double skew = math::statistics::skewness(values.begin(), values.end()) * std::sqrt(n * (n - 1)) / (n - 2);
    a = skew / (6 * std::sqrt(n));
  }
  const auto corrected = [a](double t) {
    return std::abs(a) < 1e-9 ? t : (std::cbrt(1 + (6 * a * (t - a))) - 1) / (2 * a);
  };
  const double t = t_quantile(n - 1);
  return {mean, model::Interval{std::max(mean - (corrected(t) * error), 0.0), mean - (corrected(-t) * error)}};
}

Welch welch(Values a, Values b) {
  const double difference = mean_of(a) - mean_of(b);
  const double of_a = variance_of(a) / count(a);
  const double of_b = variance_of(b) / count(b);
  const double error = std::sqrt(of_a + of_b);
  if (error == 0)
    return {.p = a.front() == b.front() ? 1 : p_of_clean_split(a, b), .difference = {difference, difference}};
  const double t = difference / error;
  const double freedom = std::pow(of_a + of_b, 2) / ((of_a * of_a / (count(a) - 1)) + (of_b * of_b / (count(b) - 1)));
  const double margin = t_quantile(freedom) * error;
  return {
      t, freedom, 2 * math::cdf(math::students_t{freedom}, -std::abs(t)), {difference - margin, difference + margin}};
}

double p_of_difference(Values a, Values b) {
  return has_zero(a, b) ? welch(a, b).p : welch(logarithms(a), logarithms(b)).p;
}

std::vector<double> holm(Values p) {
  std::vector<std::size_t> order(p.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [p](std::size_t i) { return p[i]; });
  std::vector<double> adjusted(p.size());
  double highest = 0;
  double left = count(p);
  for (const std::size_t i : order) adjusted[i] = highest = std::clamp(p[i] * left--, highest, 1.0);
  return adjusted;
}

model::Estimate ratio(Values a, Values b) {
  const bool has_interval = a.size() > 1 && b.size() > 1;
  model::Estimate estimate{1, model::Interval{1, 1}};
  if (!has_zero(a, b)) {
    const std::vector<double> log_a = logarithms(a);
    const std::vector<double> log_b = logarithms(b);
    const model::Interval logs = has_interval ? welch(log_a, log_b).difference : model::Interval{};
    estimate = {std::exp(mean_of(log_a) - mean_of(log_b)), model::Interval{std::exp(logs.low), std::exp(logs.high)}};
  } else if (mean_of(a) > 0 || mean_of(b) > 0) {
    estimate = {mean_of(b) > 0 ? mean_of(a) / mean_of(b) : infinity, has_interval ? fieller(a, b) : model::Interval{}};
  }
  if (!has_interval) estimate.interval.reset();
  return estimate;
}

std::optional<std::size_t> runs_to_decide(Values a, Values b, double limit, std::size_t least, std::size_t most) {
  double distance = mean_of(a) - (limit * mean_of(b));
  double variance = variance_of(a) + (limit * limit * variance_of(b));
  if (!has_zero(a, b)) {
    distance = std::log(ratio(a, b).value / limit);
    variance = variance_of(logarithms(a)) + variance_of(logarithms(b));
  }
  for (std::size_t runs = least; runs <= most; ++runs) {
    const auto n = static_cast<double>(runs);
    const double margin = (t_quantile(2 * (n - 1)) + t_quantile(2 * (n - 1), 0.8)) * std::sqrt(variance / n);
    if (margin <= std::abs(distance)) return runs;
  }
  return std::nullopt;
}

double prediction_bound(Values values, double probability) {
  const double factor = t_quantile(count(values) - 1, probability) * std::sqrt(1 + (1 / count(values)));
  if (has_zero(values, values)) return mean_of(values) + (factor * std::sqrt(variance_of(values)));
  const std::vector<double> logs = logarithms(values);
  return std::exp(mean_of(logs) + (factor * std::sqrt(variance_of(logs))));
}

double bootstrap_tail(std::size_t sample_size) {
  const auto n = static_cast<double>(sample_size);
  return math::cdf(math::normal{}, -std::sqrt(n / (n - 1)) * t_quantile(n - 1));
}

}  // namespace gcmeter::analysis::statistics
