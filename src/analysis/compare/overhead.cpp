#include "analysis/compare/overhead.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "analysis/compare/statistics.hpp"

namespace gcmeter::analysis {
namespace {

/// The pauses of JVMs that run side by side can add up to more than the wall time.
bool has_remainder(const Costs& costs) {
  return !costs.total.empty() && std::ranges::equal(costs.total, costs.of_gc, std::greater{});
}

/// The overheads of the runs that `pick` chooses.
template <class Pick>
model::Overhead overhead_of(std::span<const Costs> configurations, Pick pick) {
  model::Overhead overhead{.baseline = HUGE_VAL};
  for (const Costs& costs : configurations) {
    auto& factor = overhead.factors.emplace_back();
    if (costs.total.empty()) continue;
    double total = 0;
    double of_gc = 0;
    for (std::size_t i = 0; i < costs.total.size(); ++i) {
      const std::size_t run = pick(i, costs.total.size());
      total += costs.total[run] / static_cast<double>(costs.total.size());
      if (!costs.of_gc.empty()) of_gc += costs.of_gc[run] / static_cast<double>(costs.total.size());
    }
    factor = {total};
    if (!has_remainder(costs) || total - of_gc >= overhead.baseline) continue;
    overhead.baseline = total - of_gc;
    overhead.baseline_from = overhead.factors.size() - 1;
  }
  for (auto& factor : overhead.factors) {
    if (factor) factor->value /= overhead.baseline;
  }
  return overhead;
}

}  // namespace

std::optional<model::Overhead> lower_bound_overhead(std::span<const Costs> configurations, std::size_t resamples) {
  if (std::ranges::none_of(configurations, has_remainder)) return std::nullopt;
  model::Overhead overhead = overhead_of(configurations, [](std::size_t run, std::size_t) { return run; });
  std::mt19937_64 random{resamples};
  std::vector<std::vector<double>> resampled(configurations.size());
  for (std::size_t round = 0; round < resamples; ++round) {
    const auto again = overhead_of(configurations, [&](std::size_t, std::size_t runs) { return random() % runs; });
    for (std::size_t i = 0; i < resampled.size(); ++i)
      resampled[i].push_back(again.factors[i].value_or(model::Estimate{}).value);
  }
  for (std::size_t i = 0; i < resampled.size(); ++i) {
    const std::size_t runs =
        std::min(configurations[i].total.size(), configurations[overhead.baseline_from].total.size());
    auto& factor = overhead.factors[i];
    if (!factor || runs < model::fewest_runs_to_judge) continue;
    std::vector<double>& values = resampled[i];
    std::ranges::sort(values);
    const auto cut = static_cast<std::size_t>(statistics::bootstrap_tail(runs) * static_cast<double>(resamples));
    // The least of several noisy remainders is too low, by about twice what resampling adds to that error.
    const double bias = std::max(values[resamples / 2] - factor->value, 0.0);
    factor->interval = {std::min(std::max(values[cut] - (3 * bias), 1.0), factor->value), values[resamples - 1 - cut]};
  }
  return overhead;
}

}  // namespace gcmeter::analysis
