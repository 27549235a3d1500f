#include <fmt/format.h>

#include "core/text.hpp"
#include "model/vocabulary.hpp"
#include "output/text/sections.hpp"
#include "output/text/words.hpp"

namespace gcmeter::output {
namespace {

/// Empty if next to nothing is known of the time.
template <class Key>
std::string axis_text(std::string_view label, const std::vector<model::CostRow>& rows, WallTime stopped, bool all) {
  constexpr double least_share = 0.05;
  if (rows.empty()) return "";
  if (rows.front().name == model::word_for(Key::unknown) &&
      core::ratio(rows.front().time, stopped) >= (all ? 1 : 1 - (2 * least_share)))
    return "";
  const auto share_of = [stopped](WallTime time) { return core::percent(core::ratio(time, stopped)); };
  std::vector<std::string> words;
  WallTime rest;
  for (const model::CostRow& row : rows) {
    if (all || core::ratio(row.time, stopped) >= least_share) {
      words.push_back(fmt::format("{} {}%{}", model::title_of<Key>(row), share_of(row.time),
                                  all ? " (" + core::duration_text(row.time.ns()) + ')' : ""));
    } else {
      rest += row.time;
    }
  }
  if (core::ratio(rest, stopped) >= 0.0005) words.push_back(fmt::format("the rest {}%", share_of(rest)));
  return fact(label, fmt::format("{}", fmt::join(words, ", ")));
}

}  // namespace

std::string account_text(const model::Costs& costs, bool all) {
  return axis_text<model::Reason>("Stopped for", costs.by_reason, costs.stopped, all) +
         axis_text<model::Work>("Time went to", costs.by_work, costs.stopped, all);
}

std::string split_text(const std::vector<model::CostRow>& by_work, WallTime stopped) {
  return axis_text<model::Work>("Time went to", by_work, stopped, false);
}

}  // namespace gcmeter::output
