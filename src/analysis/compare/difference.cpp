#include "analysis/compare/difference.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>

#include "analysis/compare/outcomes.hpp"
#include "analysis/compare/setup.hpp"
#include "analysis/compare/statistics.hpp"
#include "analysis/compare/steady_state.hpp"
#include "model/sums.hpp"
#include "model/vocabulary.hpp"

namespace gcmeter::analysis {
namespace {

using model::Change;
using DiffSide = model::Difference::Side;

constexpr std::size_t fewest_blocks = 4;
/// These two apply where several runs a side show how runs vary.
constexpr double least_change_over_runs = 0.05;
constexpr double significance_over_runs = 0.05;

/// The phases of a job differ, so blocks of its time give no interval. A change must then be larger to count.
constexpr double widening_for_a_job = 2;

/// Where a run's timeline leaves the warm-up. One that was read from there on starts after it.
WallTime start_of_steady_state(const model::Run& run, const DiffSide& side) {
  return run.window_start ? WallTime{} : side.warm_up;
}

/// What shows how much a figure varies by chance.
enum class Basis : std::uint8_t { runs, blocks_of_time, whole_jobs };

struct Figures {
  double value = 0;  ///< Over the runs, by their lengths.
  std::vector<double> of_runs{};
  std::vector<double> of_blocks{};
  model::Interval by_rank{HUGE_VAL, 0};  ///< Over all the runs. It is empty unless the figure is a quantile.
};

std::optional<Figures> figures_of(const DiffSide& side, const SteadyMetric& metric) {
  Figures figures;
  double weights = 0;
  for (const model::Run& run : side.runs) {
    const auto steady = metric.of(run, start_of_steady_state(run, side));
    if (!steady) continue;
    const double weight = std::max(run.wall.value_or(WallTime{}).seconds(), 1e-3);
    figures.value += weight * steady->value;
    weights += weight;
    figures.of_runs.push_back(steady->value);
    figures.of_blocks.insert(figures.of_blocks.end(), steady->blocks.begin(), steady->blocks.end());
    if (const auto& own = steady->by_rank)
      figures.by_rank = {std::min(figures.by_rank.low, own->low), std::max(figures.by_rank.high, own->high)};
  }
  if (weights == 0) return std::nullopt;
  figures.value =
      metric.kind == SteadyMetric::Kind::longest ? std::ranges::max(figures.of_runs) : figures.value / weights;
  return figures;
}

/// By how much neighbouring blocks that are alike make an interval too narrow.
double widening_for(const std::vector<double>& blocks) {
  const double mean = statistics::mean_of(blocks);
  double together = 0;
  double spread = 0;
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    spread += (blocks[i] - mean) * (blocks[i] - mean);
    if (i > 0) together += (blocks[i] - mean) * (blocks[i - 1] - mean);
  }
  const double correlation = spread > 0 ? std::clamp(together / spread, 0.0, 0.7) : 0;
  return std::sqrt((1 + correlation) / (1 - correlation));
}

/// An interval as wide as the blocks of time make it, around the ratio of the whole runs.
std::optional<model::Interval> interval_from_blocks(const Figures& before, const Figures& after) {
  if (std::min(before.of_blocks.size(), after.of_blocks.size()) < fewest_blocks) return std::nullopt;
  const model::Estimate blocks = statistics::ratio(after.of_blocks, before.of_blocks);
  if (!blocks.interval || before.value <= 0 || after.value <= 0 || blocks.value <= 0 || !std::isfinite(blocks.value))
    return blocks.interval;
  const double widening = std::max(widening_for(before.of_blocks), widening_for(after.of_blocks));
  const auto moved = [&](double end) { return after.value / before.value * std::pow(end / blocks.value, widening); };
  return model::Interval{moved(blocks.interval->low), moved(blocks.interval->high)};
}

/// A cure may leave too few pauses for an interval. The change is then sure if every block of the other side is several
/// times as far out.
bool stands_apart(const Figures& many, const Figures& few) {
  constexpr std::size_t enough_blocks = 8;
  constexpr double times = 3;
  if (many.of_blocks.size() < enough_blocks || few.of_blocks.size() >= enough_blocks) return false;
  const auto [least, most] = std::ranges::minmax(many.of_blocks);
  return least > times * few.value || times * most < few.value;
}

bool may_have_one_quantile(const Figures& a, const Figures& b) {
  return std::max(a.by_rank.low, b.by_rank.low) <= std::min(a.by_rank.high, b.by_rank.high);
}

/// Gives the change its interval and the least size that counts. Returns whether chance cannot have made it.
bool weigh_chance(Change& change, const SteadyMetric& metric, const Figures& before, const Figures& after,
                  Basis basis) {
  auto& interval = change.ratio.interval;
  const bool is_apart = basis != Basis::runs && (stands_apart(before, after) || stands_apart(after, before));
  if (basis == Basis::runs) {
    interval = statistics::ratio(after.of_runs, before.of_runs).interval;
    change.least = least_change_over_runs;
  } else if (basis == Basis::whole_jobs) {
    change.least *= widening_for_a_job;
  } else if (!is_apart) {
    interval = interval_from_blocks(before, after);
  }
  if (basis != Basis::runs && may_have_one_quantile(before, after)) return false;
  if (interval) return interval->low > 1 || interval->high < 1;
  const bool needs_interval = metric.kind == SteadyMetric::Kind::cost || metric.kind == SteadyMetric::Kind::load;
  return !needs_interval || is_apart || basis == Basis::whole_jobs;
}

/// For a change that is sure.
Change::Verdict verdict_on(const Change& change, const SteadyMetric& metric) {
  using enum Change::Verdict;
  const double factor = std::max(change.ratio.value, 1 / change.ratio.value);
  if (factor < 1 + change.least || std::abs(change.after - change.before) < metric.floor) return unclear;
  if (metric.kind == SteadyMetric::Kind::load) return change.after < change.before ? lower : higher;
  return change.after < change.before ? better : worse;
}

/// Among so many metrics, a small change needs more than its own interval.
void clear_chance_verdicts(std::vector<Change>& changes, const std::vector<double>& p,
                           const std::vector<bool>& is_small) {
  const std::vector<double> adjusted = statistics::holm(p);
  for (std::size_t i = 0; i < adjusted.size(); ++i) {
    if (is_small[i] && adjusted[i] >= significance_over_runs) changes[i].verdict = Change::Verdict::unclear;
  }
}

void add_changes(model::Difference& difference) {
  std::vector<double> p;
  std::vector<bool> is_over_runs;
  for (const SteadyMetric& metric : steady_metrics()) {
    const auto before = figures_of(difference.before, metric);
    const auto after = figures_of(difference.after, metric);
    if (!before || !after || (before->value == 0 && after->value == 0)) continue;
    if (metric.is_of_a_job && !difference.are_jobs) continue;
    Change change{metric.name,        metric.title, metric.unit,
                  before->value,      after->value, {before->value > 0 ? after->value / before->value : HUGE_VAL},
                  metric.least_change};
    const bool has_runs = metric.kind != SteadyMetric::Kind::longest &&
                          std::min(before->of_runs.size(), after->of_runs.size()) >= model::fewest_runs_to_judge;
    const Basis within_a_run = difference.are_jobs ? Basis::whole_jobs : Basis::blocks_of_time;
    const bool is_sure = weigh_chance(change, metric, *before, *after, has_runs ? Basis::runs : within_a_run);
    change.verdict = is_sure ? verdict_on(change, metric) : Change::Verdict::unclear;
    const double factor = std::max(change.ratio.value, 1 / change.ratio.value);
    p.push_back(has_runs ? statistics::p_of_difference(after->of_runs, before->of_runs) : 1);
    is_over_runs.push_back(has_runs && factor < 1 + metric.least_change);
    difference.changes.push_back(change);
  }
  clear_chance_verdicts(difference.changes, p, is_over_runs);
}

double seconds_of(const DiffSide& side) {
  double seconds = 0;
  for (const model::Run& run : side.runs) seconds += run.wall.value_or(WallTime{}).seconds();
  return seconds;
}

/// The innermost of the first two levels of pauses, as shares of wall time.
std::map<std::string, double> phase_shares(const DiffSide& side) {
  std::map<std::string, double> shares;
  const double wall = seconds_of(side);
  for (const model::Run& run : side.runs) {
    for (const model::Phase& phase : run.phases) {
      if (phase.kind != Kind::pause || !phase.total || phase.path.size() > 2 || wall == 0) continue;
      const WallTime own = phase.path.size() == 1 ? phase.other.value_or(*phase.total) : *phase.total;
      shares[fmt::format("{}", fmt::join(phase.path, ": "))] += own.seconds() / wall;
    }
  }
  return shares;
}

/// Null unless the metric is shown to have changed.
const Change* decided(const model::Difference& difference, std::string_view metric) {
  const Change* change = difference.change_in(metric);
  return change && change->verdict != Change::Verdict::unclear ? change : nullptr;
}

/// Whether a cost moved with the allocation rate, while its cost for each byte did not.
bool follows_the_load(const model::Difference& difference, const Change& change) {
  const auto goes_the_same_way = [&](std::string_view metric) {
    const Change* other = decided(difference, metric);
    return other != nullptr && (other->after < other->before) == (change.after < change.before);
  };
  const Change* load = decided(difference, "allocation_rate");
  if (!load || !goes_the_same_way(load->metric)) return false;
  if (change.metric == "pause_share" || change.metric == "stop_share")
    return goes_the_same_way("pause_share") && !goes_the_same_way("pause_per_gib");
  if (change.metric == "gc_cpu_rate") return !goes_the_same_way("gc_cpu_per_gib");
  const double for_each_byte = change.ratio.value / load->ratio.value;
  return change.metric == "promotion_rate" && std::max(for_each_byte, 1 / for_each_byte) < 1 + change.least;
}

void add_phases(model::Difference& difference) {
  constexpr double least_part = 0.15;
  constexpr std::size_t few = 4;
  const Change* paused = decided(difference, "pause_share");
  if (!paused || std::ranges::count(difference.setup, "Collector", &model::Difference::Setting::name) > 0) return;
  std::map<std::string, double> before = phase_shares(difference.before);
  std::map<std::string, double> after = phase_shares(difference.after);
  for (const auto& [name, share] : before) after.try_emplace(name, 0);
  for (const auto& [name, share] : after) {
    if ((share - before[name]) / (paused->after - paused->before) >= least_part)
      difference.phases.push_back({name, name, before[name], share, true});
  }
  std::ranges::sort(difference.phases, std::greater{},
                    [](const auto& phase) { return std::abs(phase.after - phase.before); });
  difference.phases.resize(std::min(difference.phases.size(), few));
}

using Axis = std::vector<model::CostRow> model::Costs::*;

/// The rows of one axis as shares of wall time. Nothing if a run has no account.
std::optional<std::map<std::string, double>> cost_shares(const DiffSide& side, Axis axis) {
  std::map<std::string, double> shares;
  const double wall = seconds_of(side);
  for (const model::Run& run : side.runs) {
    if (!run.costs || wall == 0) return std::nullopt;
    for (const model::CostRow& row : (*run.costs).*axis) shares[row.name] += row.time.seconds() / wall;
  }
  return shares;
}

/// The account has no blocks, so a row has changed only if it did so by a fifth, and by a tenth of all stopped time.
template <class Key>
std::vector<model::Difference::Cost> compare_costs(model::Difference& difference, Axis axis) {
  constexpr double least_factor = 1.2;
  constexpr double least_part = 0.1;
  constexpr double least_share = 0.0005;
  auto before = cost_shares(difference.before, axis);
  auto after = cost_shares(difference.after, axis);
  if (!before || !after) return {};
  const auto total = [](const std::map<std::string, double>& shares) {
    return std::accumulate(shares.begin(), shares.end(), 0.0,
                           [](double sum, const auto& row) { return sum + row.second; });
  };
  const auto is_mostly_unknown = [&](const std::map<std::string, double>& shares) {
    return shares.contains("unknown") && shares.at("unknown") > total(shares) / 2;
  };
  if (is_mostly_unknown(*before) != is_mostly_unknown(*after) && total(*before) > 0 && total(*after) > 0) {
    append_new(difference.notes, {"One side lacks the detail to split its stopped time as the other does, so that part "
                                  "of the account is left out."});
    return {};
  }
  const double least = std::max(least_share, least_part * std::max(total(*before), total(*after)));
  for (const auto& [name, share] : *before) after->try_emplace(name, 0);
  std::vector<model::Difference::Cost> rows;
  for (const auto& [name, share] : *after) {
    const double earlier = (*before)[name];
    const auto [low, high] = std::minmax(earlier, share);
    rows.push_back({name, std::string{model::title_of<Key>({name})}, earlier, share,
                    name != "unknown" && high - low >= least && high >= least_factor * low});
  }
  std::ranges::stable_sort(rows, std::greater{}, [](const auto& row) { return std::abs(row.after - row.before); });
  return rows;
}

}  // namespace

WallTime usual_warm_up(std::span<const model::Run> runs) {
  constexpr WallTime longest{std::chrono::minutes{5}};
  std::optional<WallTime> shortest;
  for (const model::Run& run : runs) {
    if (run.wall && run.fingerprint.uptime_at_start < longest)
      shortest = std::min(shortest.value_or(*run.wall), *run.wall);
  }
  return std::min(WallTime::from_ns(shortest.value_or(WallTime{}).ns() / 5), longest);
}

void find_differences(model::Difference& difference) {
  add_setup(difference);
  add_changes(difference);
  add_outcomes(difference);
  allow_for_the_host(difference);
  for (Change& change : difference.changes) change.follows_the_load = follows_the_load(difference, change);
  add_phases(difference);
  difference.by_reason = compare_costs<model::Reason>(difference, &model::Costs::by_reason);
  difference.by_work = compare_costs<model::Work>(difference, &model::Costs::by_work);
}

}  // namespace gcmeter::analysis
