#include "analysis/tune/standing.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "analysis/compare/statistics.hpp"
#include "model/sizes.hpp"
#include "model/sums.hpp"

namespace gcmeter::analysis {
namespace {

constexpr double never = std::numeric_limits<double>::infinity();
constexpr double most_slowdown = 1.10;
/// The search allows less slowdown than that, so that fresh runs bear it out.
constexpr double slowdown_to_search_within = 1.07;
/// The same for a server.
constexpr double least_throughput = 0.95;
constexpr double throughput_to_search_within = 0.97;
/// How sure it must be that one more run would keep a goal.
constexpr double confidence = 0.985;
constexpr double least_gain = 0.97;
/// At the knee, twice the memory buys 5%. For time alone, memory only breaks ties.
constexpr double knee_exponent = 0.07;
constexpr double tie_exponent = 0.01;
constexpr double beside_any_heap = 64 << 20;

double typical_of(std::vector<double> values) {
  return statistics::median(std::move(values)).value_or(never);
}

double known_in(const model::Sample& sample, std::string_view metric) {
  return model::value_in(sample, metric).value_or(never);
}

/// Turns a figure of which more is better into one of which less is.
double as_cost(const model::Metric& metric, double value) {
  return metric.more_is_better ? 1 / value : value;
}

std::vector<double> as_costs(const model::Metric& metric, std::vector<double> values) {
  for (double& value : values) value = as_cost(metric, value);
  return values;
}

/// A longest pause varies far more than a sum does.
double margin_for(const model::Metric& metric) {
  if (metric.name.ends_with("_max") || metric.name.ends_with("p99")) return 1.5;
  if (metric.more_is_better) return 1.05;
  return metric.unit == model::Metric::Unit::ns ? 1.12 : 1.02;
}

}  // namespace

std::vector<double> Contender::values(std::string_view metric) const {
  std::vector<double> all;
  all.reserve(samples.size());
  for (const model::Sample& sample : samples) all.push_back(known_in(sample, metric));
  return std::ranges::count(all, never) > 0 ? std::vector<double>{} : all;
}

double Contender::typical(std::string_view metric) const {
  return typical_of(values(metric));
}

const model::Metric& Judge::speed() const {
  return model::metric_named(given_.values("throughput").empty() ? "wall" : "throughput");
}

bool Judge::has_goal_on_speed() const {
  return std::ranges::count(request_.goals, &speed(), &model::Budget::metric) > 0;
}

double Judge::slowdown(const model::Sample& sample) const {
  const auto value = model::value_in(sample, speed().name);
  return value ? speed().times_worse(*value, given_.typical(speed().name)) : never;
}

double Judge::allowed_wall() const {
  const auto goal = std::ranges::find(request_.goals, &model::metric_named("wall"), &model::Budget::metric);
  return goal != request_.goals.end() ? goal->limit : most_slowdown * given_.typical("wall");
}

double Judge::cost(const model::Sample& sample, std::int64_t heap) const {
  // A heap of a fixed size fills in the end, whatever a short run touches.
  const double memory =
      std::max(known_in(sample, "peak_rss"), heap > 0 ? static_cast<double>(heap) + (beside_any_heap / 2) : 0);
  // A load may run for a fixed time, so the times of a server are those for each request.
  const double requests = sample.contains("throughput") ? known_in(sample, "throughput") * known_in(sample, "wall") : 1;
  const double cpu = known_in(sample, "cpu") / requests;
  const double wall = known_in(sample, "wall") / requests;
  switch (request_.aim) {
    case model::Aim::memory:
      return memory;
    case model::Aim::cpu:
      return cpu * std::pow(memory, tie_exponent);
    case model::Aim::wall:
      return wall * std::pow(memory, tie_exponent);
    case model::Aim::knee:
      break;
  }
  return std::sqrt(cpu * wall) * std::pow(memory, knee_exponent);
}

std::vector<double> Judge::costs(const Contender& contender) const {
  std::vector<double> all;
  all.reserve(contender.samples.size());
  for (const model::Sample& sample : contender.samples) all.push_back(cost(sample, contender.candidate.heap));
  return all;
}

Standing Judge::standing(const Contender& contender, double luck) const {
  if (contender.has_failed || contender.samples.empty()) return {never, never};
  Standing standing{.cost = typical_of(costs(contender)) / (request_.aim == model::Aim::memory ? 1 : 1 + luck)};
  if (!has_goal_on_speed()) {
    std::vector<double> slowdowns;
    slowdowns.reserve(contender.samples.size());
    for (const model::Sample& sample : contender.samples) slowdowns.push_back(slowdown(sample));
    const double allowed = speed().more_is_better ? 1 / throughput_to_search_within : slowdown_to_search_within;
    standing.excess = typical_of(slowdowns) / allowed / (1 + luck);
  }
  for (const model::Budget& goal : request_.goals) {
    const std::vector<double> values = as_costs(*goal.metric, contender.values(goal.metric->name));
    const double limit = as_cost(*goal.metric, goal.limit);
    const double feared =
        values.empty() ? never : std::max(typical_of(values) * margin_for(*goal.metric), std::ranges::max(values));
    if (feared > 0) standing.excess = std::max(standing.excess, limit > 0 ? feared / limit / (1 + luck) : 2 + feared);
  }
  return standing;
}

double Judge::noise() const {
  const std::vector<double> speeds = given_.values(speed().name);
  const auto [least, most] = speeds.size() < 2 ? std::ranges::minmax_result<double>{1, 1} : std::ranges::minmax(speeds);
  return std::clamp((most / least) - 1, 0.06, 0.2);
}

bool Judge::breaks_a_goal(const model::Sample& sample) const {
  return std::ranges::any_of(request_.goals, [&sample](const model::Budget& goal) {
    const auto value = model::value_in(sample, goal.metric->name);
    return !value || breaks(*value, goal);
  });
}

model::Measured Judge::measured(const Contender& contender, const Contender& given, bool is_confirmed) const {
  model::Measured result{contender.candidate, contender.samples.size(), is_confirmed};
  std::vector<const model::Metric*> shown;
  for (const std::string_view name : std::to_array<std::string_view>(
           {speed().name, "p50", "p99", "cpu", "gc_cpu", "pause_total", "pause_max", "peak_rss"}))
    shown.push_back(&model::metric_named(name));
  for (const model::Budget& goal : request_.goals) append_new(shown, {goal.metric});
  for (const model::Metric* metric : shown) {
    const std::vector<double> values = contender.values(metric->name);
    const std::vector<double> before = given.values(metric->name);
    if (values.empty() || before.empty()) continue;
    result.figures.push_back({metric, statistics::mean_with_interval(values), statistics::mean_with_interval(before),
                              statistics::ratio(values, before),
                              metric->more_is_better ? std::ranges::min(values) : std::ranges::max(values)});
    model::Measured::Figure& figure = result.figures.back();
    figure.ratio_of_medians = typical_of(values) / typical_of(before);
    // A few slow runs of the command as given would flatter the mean, so the medians must keep the limit too.
    const double limit = metric->more_is_better ? least_throughput : most_slowdown;
    if (metric == &speed() && !has_goal_on_speed() &&
        (metric->is_worse(figure.ratio.value, limit) || metric->is_worse(figure.ratio_of_medians, limit)))
      result.missed.push_back(metric);
  }
  for (const model::Budget& goal : request_.goals) {
    const std::vector<double> values = as_costs(*goal.metric, contender.values(goal.metric->name));
    const double limit = as_cost(*goal.metric, goal.limit);
    // The margin is for rounding, where runs do not vary.
    const bool is_kept = !values.empty() && std::ranges::max(values) <= limit &&
                         (values.size() < 2 || statistics::prediction_bound(values, confidence) <= limit * (1 + 1e-9));
    if (!is_kept) append_new(result.missed, {goal.metric});
  }
  const std::vector<double> resident = contender.values("peak_rss");
  const double most = std::max(resident.empty() ? 0 : std::ranges::max(resident),
                               static_cast<double>(contender.candidate.heap) + beside_any_heap);
  result.container_bytes = model::rounded_up(std::llround(1.1 * most));
  return result;
}

bool Judge::is_better(const Contender& contender, const Contender& given) const {
  const std::vector<double> after = costs(contender);
  const std::vector<double> before = costs(given);
  if (std::ranges::count(after, never) + std::ranges::count(before, never) > 0) return false;
  const model::Estimate ratio = statistics::ratio(after, before);
  return ratio.interval && ratio.interval->high < 1 && ratio.value < least_gain;
}

}  // namespace gcmeter::analysis
