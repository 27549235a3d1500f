#include "analysis/events/pause_breakdown.hpp"

#include <algorithm>
#include <map>

namespace gcmeter::analysis {
namespace {

constexpr std::size_t most_steps = 100;
constexpr std::int64_t fewest_to_compare = 4;

model::StepWorkers workers_of(const model::PhaseRow& row, const core::WorkerRound& round) {
  model::StepWorkers workers{round.workers, WorkerTime::from_ns(round.sum_ns), WallTime::from_ns(round.min_ns),
                             WallTime::from_ns(round.max_ns), row.role == core::PartRole::detail};
  std::map<std::int64_t, WallTime> sums;
  for (const model::WorkerSpan& span : row.each) sums[span.worker] += span.duration;
  for (const auto& [worker, time] : sums) workers.each.push_back({worker, time});
  return workers;
}

/// The wall time of all of a phase's samples. For workers it is that of the average one.
double total_seconds(const model::Phase& phase) {
  if (phase.spread) return phase.spread->mean.seconds() * static_cast<double>(phase.count);
  return phase.total.value_or(WallTime{}).seconds();
}

const model::Phase* find(std::span<const model::Phase> phases, const std::vector<std::string>& path, bool of_workers) {
  const auto found = std::ranges::find_if(
      phases, [&](const model::Phase& phase) { return phase.spread.has_value() == of_workers && phase.path == path; });
  return found == phases.end() ? nullptr : &*found;
}

std::optional<double> usual_share(const model::Phase* root, WallTime own_root, const model::Phase* phase,
                                  WallTime own) {
  if (!root || !phase || root->count < fewest_to_compare) return std::nullopt;
  const double others = total_seconds(*root) - own_root.seconds();
  if (others <= 0) return std::nullopt;
  return std::clamp((total_seconds(*phase) - own.seconds()) / others, 0.0, 1.0);
}

}  // namespace

std::vector<model::Step> breakdown_of(const model::PhasesEvent& tree, std::span<const model::Phase> phases) {
  const auto rows = tree.from_root();
  if (rows.empty()) return {};
  const WallTime whole = rows.front().net.value_or(WallTime{});
  std::vector<std::string> path;
  for (const model::PhaseRow& row : tree.rows.first(tree.rows.size() - rows.size() + 1)) path.push_back(*row.name);
  const model::Phase* root = find(phases, path, false);

  struct Ancestor {
    std::size_t depth;
    bool of_workers;
  };
  std::vector<Ancestor> ancestors;
  std::vector<model::Step> steps;
  std::size_t skip_below = SIZE_MAX;
  for (const model::PhaseRow& row : rows.subspan(1)) {
    if (row.depth <= rows.front().depth || steps.size() == most_steps) break;
    if (row.depth > skip_below) continue;
    skip_below = SIZE_MAX;
    path.resize(std::min(path.size(), row.depth));
    path.push_back(*row.name);
    while (!ancestors.empty() && ancestors.back().depth >= row.depth) ancestors.pop_back();
    if (row.role == core::PartRole::total || (!row.net && !row.workers)) continue;

    model::Step step{.name = *row.name, .depth = std::ssize(ancestors), .duration = row.net};
    if (const auto& workers = row.workers) {
      step.workers = workers_of(row, *workers);
      step.workers->nested |= std::ranges::any_of(ancestors, &Ancestor::of_workers);
      if (step.is_termination()) step.workers->nested = false;
    }
    const WallTime longest = step.workers ? step.workers->max : step.time();
    if (longest.ns() <= whole.ns() / 100 && !step.is_termination()) {
      skip_below = row.depth;
      continue;
    }
    step.usual_share = usual_share(root, whole, find(phases, path, row.workers.has_value()), step.time());
    ancestors.push_back({row.depth, row.workers.has_value()});
    steps.push_back(std::move(step));
  }
  return steps;
}

}  // namespace gcmeter::analysis
