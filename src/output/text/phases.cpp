#include <algorithm>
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

template <class Tag>
std::string cell(std::optional<Duration<Tag>> time) {
  return time ? core::duration_text(time->ns()) : "";
}

std::string line_of(const Phase& phase) {
  std::string balance;
  if (phase.spread) {
    // A log rounds the longest time, which may then lie below the mean.
    if (const auto even = core::ratio(phase.spread->mean, phase.spread->max); even && *even <= 1)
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

/// All but G1's own "Other", which is part of what the rows leave of their parent.
std::vector<bool> rows_to_show(std::span<const Phase> phases, const std::vector<std::size_t>& parents) {
  std::vector<bool> shown(phases.size());
  for (std::size_t i = 0; i < phases.size(); ++i) {
    const bool has_rows = i + 1 < phases.size() && parents[i + 1] == i;
    shown[i] = phases[i].path.back() != "Other" || has_rows || parents[i] == none || !phases[i].total;
  }
  return shown;
}

}  // namespace

std::string phase_text(std::span<const Phase> phases) {
  const std::vector<std::size_t> parents = parents_of(phases);
  const std::vector<bool> shown = rows_to_show(phases, parents);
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
  return text;
}

}  // namespace gcmeter::output
