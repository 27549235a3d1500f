#include <algorithm>
#include <numeric>
#include <vector>

#include "core/phase_table.hpp"
#include "core/text.hpp"
#include "output/text/sections.hpp"

namespace gcmeter::output {
namespace {

using model::Phase;

constexpr std::size_t none = SIZE_MAX;

std::vector<std::size_t> parents_of(std::span<const Phase> phases) {
  std::vector<std::size_t> parents;
  std::vector<std::size_t> open;
  for (const Phase& phase : phases) {
    while (!open.empty() && phases[open.back()].path.size() >= phase.path.size()) open.pop_back();
    parents.push_back(open.empty() ? none : open.back());
    open.push_back(parents.size() - 1);
  }
  return parents;
}

/// A row's size beside the largest of its kind. Pauses weigh more, since they hold the application up.
std::vector<double> weights_of(std::span<const Phase> phases, const std::vector<std::size_t>& parents) {
  WallTime paused;
  WallTime concurrent;
  for (const Phase& phase : phases) {
    WallTime& largest = phase.kind == Kind::pause ? paused : concurrent;
    largest = std::max(largest, phase.total.value_or(WallTime{}));
  }
  std::vector<double> weights(phases.size());
  for (std::size_t i = 0; i < phases.size(); ++i) {
    const Phase& phase = phases[i];
    const WallTime all = phase.kind == Kind::pause ? paused : concurrent;
    if (phase.total) weights[i] = core::ratio(*phase.total, all).value_or(0) * (phase.kind == Kind::pause ? 1 : 0.5);
    if (phase.kind == Kind::pause && parents[i] == none) weights[i] += 0.05;
    if (!phase.spread || parents[i] == none) continue;
    const double share =
        core::ratio(phase.workers.value_or(WorkerTime{}), phases[parents[i]].workers.value_or(WorkerTime{}))
            .value_or(0);
    // A row that is only the sum of the others says nothing new, and termination always says something.
    const bool is_sum = phase.path.back().ends_with("<total>") || phase.path.back().ends_with("Total");
    weights[i] = is_sum ? 0
                        : weights[parents[i]] *
                              (phase.path.back() == "Termination" ? std::max(share, 0.5) : std::min(share, 0.99));
  }
  return weights;
}

std::vector<bool> choose(std::span<const Phase> phases, const std::vector<std::size_t>& parents,
                         std::size_t most_rows) {
  const std::vector<double> weights = weights_of(phases, parents);
  std::vector<std::size_t> order(phases.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](std::size_t i) { return weights[i]; });
  std::vector<bool> shown(phases.size());
  std::size_t rows = 0;
  for (const std::size_t best : order) {
    if (rows >= most_rows || weights[best] < 0.04) break;
    for (std::size_t i = best; i != none && !shown[i]; i = parents[i], ++rows) shown[i] = true;
  }
  return shown;
}

template <class Tag>
std::string cell(std::optional<Duration<Tag>> time) {
  return time ? core::duration_text(time->ns()) : "";
}

std::string line_of(const Phase& phase) {
  std::string balance;
  if (phase.spread) {
    if (const auto even = core::ratio(phase.spread->mean, phase.spread->max))
      balance = core::fixed(100 * *even, 0) + '%';
  }
  return core::table_line(phase.path.size() - 1, phase.path.back(),
                          {phase.count > 0 ? core::count_text(phase.count) : "", cell(phase.total), cell(phase.gross),
                           cell(phase.max), cell(phase.workers), balance});
}

/// What the rows that are shown leave of each parent.
std::vector<std::optional<WallTime>> remainders(std::span<const Phase> phases, const std::vector<std::size_t>& parents,
                                                const std::vector<bool>& shown) {
  std::vector<std::optional<WallTime>> rest(phases.size());
  std::vector<bool> has_own_rest(phases.size());
  for (std::size_t i = 0; i < phases.size(); ++i) {
    const auto total = phases[i].total;
    if (shown[i] && parents[i] != none && phases[i].path.back() == "Other") has_own_rest[parents[i]] = true;
    if (!shown[i] || parents[i] == none || !total || !phases[parents[i]].other) continue;
    rest[parents[i]] = rest[parents[i]].value_or(phases[parents[i]].total.value_or(WallTime{})) - *total;
  }
  for (std::size_t i = 0; i < phases.size(); ++i) {
    if (has_own_rest[i] && 100 * rest[i].value_or(WallTime{}).ns() < phases[i].total.value_or(WallTime{}).ns())
      rest[i].reset();
  }
  return rest;
}

/// G1's own "Other" is part of what the rows leave of their parent. Returns how many of the rest are not shown.
std::ptrdiff_t hide_others(std::span<const Phase> phases, const std::vector<std::size_t>& parents,
                           std::vector<bool>& shown) {
  auto hidden = std::ranges::count(shown, false);
  for (std::size_t i = 0; i < phases.size(); ++i) {
    const bool has_rows = i + 1 < phases.size() && parents[i + 1] == i;
    if (phases[i].path.back() != "Other" || has_rows || parents[i] == none || !phases[i].total) continue;
    if (!shown[i]) --hidden;
    shown[i] = false;
  }
  return hidden;
}

}  // namespace

std::string phase_text(std::span<const Phase> phases, std::optional<std::size_t> most_rows) {
  const std::vector<std::size_t> parents = parents_of(phases);
  std::vector<bool> shown = most_rows ? choose(phases, parents, *most_rows) : std::vector<bool>(phases.size(), true);
  const auto hidden = hide_others(phases, parents, shown);
  const auto rest = remainders(phases, parents, shown);

  std::string text;
  for (const Kind kind : {Kind::pause, Kind::concurrent}) {
    std::string rows;
    std::vector<std::size_t> open;
    const auto close_to = [&](std::size_t depth) {
      for (; open.size() > depth; open.pop_back()) {
        if (rest[open.back()]) rows += core::table_line(open.size(), "(other)", {"", cell(rest[open.back()])});
      }
    };
    bool wanted = false;
    for (std::size_t i = 0; i < phases.size(); ++i) {
      if (parents[i] == none) wanted = (phases[i].kind == Kind::pause) == (kind == Kind::pause);
      if (!wanted || !shown[i]) continue;
      close_to(phases[i].path.size() - 1);
      rows += line_of(phases[i]);
      open.push_back(i);
    }
    close_to(0);
    if (!rows.empty())
      text += core::table_line(0, kind == Kind::pause ? "Pauses" : "Concurrent",
                               {"Count", "Net", "Gross", "Max", "Workers", "Balance"}) +
              rows;
  }
  return hidden == 0 ? text : text + "--all shows " + std::to_string(hidden) + " more.\n";
}

}  // namespace gcmeter::output
