#include "analysis/compare/ranking.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "analysis/compare/overhead.hpp"
#include "analysis/compare/statistics.hpp"
#include "model/vocabulary.hpp"

namespace gcmeter::analysis {
namespace {

using model::Comparison;
using model::Configuration;
using model::Ranking;

constexpr double significance = 0.05;

/// Empty unless every run has the figure: those that have it need not be typical.
std::vector<double> values_of(const Configuration& configuration, std::string_view metric) {
  std::vector<double> values;
  for (const model::Sample& sample : configuration.samples) {
    const auto value = model::value_in(sample, metric);
    if (!value || configuration.failure) return {};
    values.push_back(*value);
  }
  return values;
}

/// The tests of a whole comparison. The best is chosen after the fact, so every pair counts.
struct Tests {
  struct AgainstBest {
    std::size_t test;
    Ranking::Entry* entry;
  };
  std::vector<double> p;
  std::vector<AgainstBest> against_best;
};

void rank(Ranking& ranking, std::span<const Configuration> configurations, Tests& tests) {
  std::vector<std::vector<double>> values;
  double best = 0;
  const model::Metric& metric = *ranking.metric;
  for (const Configuration& configuration : configurations) {
    values.push_back(values_of(configuration, ranking.metric->name));
    auto& mean = ranking.entries.emplace_back().mean;
    if (values.back().empty()) continue;
    mean = statistics::mean_with_interval(values.back());
    if (ranking.best && !metric.is_worse(best, mean->value)) continue;
    ranking.best = values.size() - 1;
    best = mean->value;
  }
  for (std::size_t i = 0; i < values.size(); ++i) {
    Ranking::Entry& entry = ranking.entries[i];
    if (entry.mean && best > 0) entry.ratio = entry.mean->value / best;
    for (std::size_t j = 0; j < i; ++j) {
      if (std::min(values[i].size(), values[j].size()) < model::fewest_runs_to_judge) continue;
      tests.p.push_back(statistics::p_of_difference(values[i], values[j]));
      if (ranking.best != i && ranking.best != j) continue;
      const std::size_t other = ranking.best == i ? j : i;
      // One outlier can put the means in another order than their logarithms.
      if (!metric.is_worse(1, statistics::ratio(values[other], values[i + j - other]).value))
        tests.against_best.push_back({tests.p.size() - 1, &ranking.entries[other]});
    }
  }
}

void add_rankings(Comparison& comparison) {
  std::vector<std::string_view> names{"wall"};
  if (comparison.is_under_load) names = {"throughput", "p99", "p50"};
  names.insert(names.end(), {"cpu", "gc_cpu", "pause_total", "pause_max", "stalled", "peak_rss"});
  for (const std::string_view name : names) comparison.rankings.push_back({.metric = &model::metric_named(name)});
  Tests tests;
  for (Ranking& ranking : comparison.rankings) rank(ranking, comparison.configurations, tests);
  const std::vector<double> adjusted = statistics::holm(tests.p);
  for (const auto& [test, entry] : tests.against_best) {
    entry->p = adjusted[test];
    entry->shown_worse = adjusted[test] < significance;
  }
  for (Ranking& ranking : comparison.rankings) {
    const auto known = std::ranges::count_if(ranking.entries, [](const auto& entry) { return entry.mean.has_value(); });
    ranking.has_winner =
        known > 1 && std::ranges::count(ranking.entries, true, &Ranking::Entry::shown_worse) == known - 1;
  }
}

/// Speed comes first. Among those that it cannot tell apart, the next metric decides.
void add_recommendation(Comparison& comparison) {
  const auto speed =
      std::ranges::find_if(comparison.rankings, [](const Ranking& each) { return each.best.has_value(); });
  if (speed == comparison.rankings.end()) return;
  std::vector<std::size_t> level;
  for (std::size_t i = 0; i < speed->entries.size(); ++i) {
    if (speed->entries[i].mean) level.push_back(i);
  }
  if (level.size() < 2) return;
  for (const std::string_view name : {"wall", "throughput", "p99", "cpu", "pause_max", "peak_rss"}) {
    const auto ranking = std::ranges::find(comparison.rankings, &model::metric_named(name), &Ranking::metric);
    // Others are shown to be worse only than the best.
    if (ranking == comparison.rankings.end() || !ranking->best || std::ranges::count(level, *ranking->best) == 0)
      continue;
    std::erase_if(level, [&ranking](std::size_t i) { return ranking->entries[i].shown_worse; });
    if (level.size() > 1) continue;
    comparison.recommendation = {level.front(), ranking->metric};
    return;
  }
  const auto mean = [&speed](std::size_t i) { return speed->entries[i].mean.value_or(model::Estimate{}).value; };
  std::ranges::sort(level, [&](std::size_t a, std::size_t b) { return speed->metric->is_worse(mean(b), mean(a)); });
  comparison.quickest = {level[0], level[1]};
  const auto first = values_of(comparison.configurations[level[0]], speed->metric->name);
  const auto second = values_of(comparison.configurations[level[1]], speed->metric->name);
  constexpr std::size_t most_worth_running = 200;
  if (std::min(first.size(), second.size()) > 1)
    comparison.runs_to_decide = statistics::runs_to_decide(first, second, 1, 2 * first.size(), most_worth_running);
}

void add_overhead(Comparison& comparison, std::string_view total, std::string_view of_gc) {
  std::vector<Costs> costs;
  costs.reserve(comparison.configurations.size());
  for (const Configuration& each : comparison.configurations)
    costs.push_back({values_of(each, total), values_of(each, of_gc)});
  if (auto overhead = lower_bound_overhead(costs)) {
    overhead->metric = &model::metrics.at(model::metric_index(total));
    comparison.overheads.push_back(std::move(*overhead));
  }
}

/// The first whose value decides the heap size, which varies.
std::optional<std::size_t> heap_parameter(std::span<const Configuration> configurations) {
  for (std::size_t i = 0; i < configurations.front().parameters.size(); ++i) {
    std::map<std::string_view, std::int64_t> by_value;
    std::set<std::int64_t> sizes;
    const bool decides = std::ranges::all_of(configurations, [&](const Configuration& each) {
      if (each.heap_bytes) sizes.insert(*each.heap_bytes);
      return !each.heap_bytes ||
             by_value.try_emplace(each.parameters[i].second, *each.heap_bytes).first->second == *each.heap_bytes;
    });
    if (decides && sizes.size() > 1) return i;
  }
  return std::nullopt;
}

void add_series(Comparison& comparison) {
  const auto heap = heap_parameter(comparison.configurations);
  for (Configuration& each : comparison.configurations) {
    std::vector<std::string_view> words;
    if (heap && comparison.commands.size() > 1) words.emplace_back(comparison.commands[each.command].label);
    for (std::size_t i = 0; i < each.parameters.size(); ++i) {
      if (i != heap) words.emplace_back(each.parameters[i].second);
    }
    const auto collector = each.subject.collector;
    if (words.empty() && collector) words.push_back(model::word_for(*collector));
    each.series = fmt::format("{}", fmt::join(words, " "));
  }
}

void add_notes(Comparison& comparison) {
  std::set<bool> logged;
  std::vector<std::string_view> without_jvm;
  std::vector<std::string_view> incomplete;
  bool few_runs = false;
  for (const Configuration& each : comparison.configurations) {
    if (each.failure) continue;
    few_runs |= each.samples.size() < model::fewest_runs_to_judge;
    if (each.samples.empty()) continue;
    if (each.has_log) logged.insert(*each.has_log);
    if (values_of(each, "gc_cpu").empty()) without_jvm.emplace_back(each.label);
    if (each.may_lack_a_jvm) incomplete.emplace_back(each.label);
  }
  std::vector<std::string>& notes = comparison.notes;
  if (comparison.interrupted) notes.emplace_back("It was interrupted. These are the runs that had finished.");
  if (few_runs)
    notes.push_back(fmt::format("A difference needs {} runs of each to show.", model::fewest_runs_to_judge));
  if (logged.contains(false)) {
    notes.push_back(std::string{"A JVM had no log, so its pauses come from counters. Only a command that is java gets "
                                "one, unless --log-children is given."} +
                    (logged.size() > 1 ? " Only the others bore the cost of logging." : ""));
  }
  if (!without_jvm.empty()) {
    notes.push_back(fmt::format("GC CPU was not measured in every run of {}. `gcmeter run` on the command says why.",
                                fmt::join(without_jvm, ", ")));
  }
  if (!incomplete.empty()) {
    notes.push_back(fmt::format("A JVM may have been missed in a run of {}. The profiles of --save say why.",
                                fmt::join(incomplete, ", ")));
  }
}

}  // namespace

void conclude(Comparison& comparison) {
  add_rankings(comparison);
  add_recommendation(comparison);
  // Under a load, runs need not do the same work.
  if (!comparison.is_under_load) {
    add_overhead(comparison, "cpu", "gc_cpu");
    add_overhead(comparison, "wall", "pause_total");
  }
  add_series(comparison);
  add_notes(comparison);
}

}  // namespace gcmeter::analysis
