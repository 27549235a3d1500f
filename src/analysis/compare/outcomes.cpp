#include "analysis/compare/outcomes.hpp"

#include <algorithm>
#include <cmath>

#include "model/vocabulary.hpp"

namespace gcmeter::analysis {
namespace {

using model::Change;

/// It has a verdict if `is_clear` and the two differ by `least`, as a share.
Change change_of(Change change, bool is_clear) {
  change.ratio.value = change.before > 0 ? change.after / change.before : HUGE_VAL;
  const auto [low, high] = std::minmax(change.before, change.after);
  if (is_clear && high > low && high >= (1 + change.least) * low)
    change.verdict = change.after < change.before ? Change::Verdict::better : Change::Verdict::worse;
  return change;
}

struct FullCollections {
  double count = 0;
  double exposure = 0;  ///< In runs for a job, and otherwise in hours.
};

std::optional<FullCollections> full_collections_of(const model::Difference::Side& side, bool is_job) {
  FullCollections full;
  for (const model::Run& run : side.runs) {
    if (!run.pauses || !run.pauses->full || !run.wall) return std::nullopt;
    full.count += static_cast<double>(*run.pauses->full);
    full.exposure += is_job ? 1 : run.wall->seconds() / 3600;
  }
  return full.exposure > 0 ? std::optional{full} : std::nullopt;
}

void add_full_collections(model::Difference& difference) {
  const auto before = full_collections_of(difference.before, difference.are_jobs);
  const auto after = full_collections_of(difference.after, difference.are_jobs);
  if (!before || !after || before->count + after->count == 0) return;
  // At one rate they would be shared out by time, to within two standard deviations.
  const double all = before->count + after->count;
  const double share = before->exposure / (before->exposure + after->exposure);
  const bool is_clear = std::abs(before->count - (all * share)) > 2 * std::sqrt(all * share * (1 - share));
  difference.changes.push_back(
      change_of({.metric = difference.are_jobs ? "full_collections" : "full_collection_rate",
                 .title = difference.are_jobs ? "Full collections" : "Full collections an hour",
                 .unit = model::Metric::Unit::count,
                 .before = before->count / before->exposure,
                 .after = after->count / after->exposure,
                 .least = 0.5},
                is_clear));
}

void add_requests(model::Difference& difference, const model::Latency& before, const model::Latency& after) {
  const auto add = [&](std::string_view metric, std::string_view title, WallTime model::Latency::* figure, double least,
                       double floor) {
    const auto earlier = static_cast<double>((before.*figure).ns());
    const auto later = static_cast<double>((after.*figure).ns());
    difference.changes.push_back(change_of({metric, title, model::Metric::Unit::ns, earlier, later, {}, least},
                                           std::abs(later - earlier) >= floor));
  };
  add("request_p99", "Request p99", &model::Latency::p99, 0.5, 2e6);
  add("request_max", "Slowest request", &model::Latency::max, 1, 5e7);
  add("request_p50", "Request p50", &model::Latency::p50, 0.3, 5e5);
}

/// The account sees no waiting in a pause that is too short for its rounded CPU time to show it. The sums do: a thread
/// is at work throughout each pause, so what they lack of CPU time was spent waiting.
WallTime waiting_in(const model::Run& run, const model::Costs& costs) {
  constexpr double rounding_of_each_ns = 5e6;
  const WallTime in_the_account = model::time_in(costs.by_work, model::Work::waiting);
  const model::Pauses pauses = run.pauses.value_or(model::Pauses{});
  if (!pauses.cpu || !pauses.total || !pauses.count) return in_the_account;
  const std::int64_t rounding = std::llround(rounding_of_each_ns * std::sqrt(static_cast<double>(*pauses.count)));
  return std::max(in_the_account, *pauses.total - WallTime::from_ns(pauses.cpu->ns() + rounding));
}

std::optional<double> waiting_share_of(const model::Difference::Side& side) {
  WallTime waiting;
  WallTime stopped;
  for (const model::Run& run : side.runs) {
    if (!run.costs) return std::nullopt;
    stopped += run.costs->stopped;
    waiting += waiting_in(run, *run.costs);
  }
  return core::ratio(waiting, stopped);
}

}  // namespace

void add_outcomes(model::Difference& difference) {
  const model::Difference::Side& before = difference.before;
  const model::Difference::Side& after = difference.after;
  if (before.ran_out_of_memory || after.ran_out_of_memory) {
    difference.changes.push_back(change_of({"out_of_memory", "Ran out of memory", model::Metric::Unit::count,
                                            before.ran_out_of_memory ? 1.0 : 0.0, after.ran_out_of_memory ? 1.0 : 0.0},
                                           true));
  }
  add_full_collections(difference);
  if (before.requests && after.requests) add_requests(difference, before.requests->latency, after.requests->latency);
}

void allow_for_the_host(model::Difference& difference) {
  constexpr double least_waiting = 0.1;
  const double before = (difference.before.waiting_share = waiting_share_of(difference.before)).value_or(0);
  const double after = (difference.after.waiting_share = waiting_share_of(difference.after)).value_or(0);
  const auto changes_the_waiting = [](const model::Difference::Setting& setting) {
    return setting.name == "CPUs" || setting.name == "Workers" || setting.name == "Collector";
  };
  if (std::ranges::any_of(difference.setup, changes_the_waiting)) return;
  difference.host_changed = std::abs(after - before) >= 2 * least_waiting;
  for (Change& change : difference.changes) {
    const bool is_a_time = change.unit == model::Metric::Unit::ns || change.unit == model::Metric::Unit::share;
    const bool is_a_rate = change.unit == model::Metric::Unit::bytes_per_second;
    const double of_the_slower = (change.after > change.before) == is_a_time ? after : before;
    const double factor = std::max(change.ratio.value, 1 / change.ratio.value);
    // What is seen of the waiting is a lower bound, so it is allowed for twice.
    const double left = std::pow(1 - std::min(of_the_slower, 0.75), 2);
    if (change.verdict == Change::Verdict::unclear || !(is_a_time || is_a_rate) || of_the_slower < least_waiting ||
        factor * left >= 1 + change.least)
      continue;
    change.verdict = Change::Verdict::unclear;
    change.follows_the_host = true;
  }
}

}  // namespace gcmeter::analysis
