#include "output/compare/gate_text.hpp"

#include <algorithm>

#include "output/compare/estimate_text.hpp"
#include "output/text/words.hpp"

namespace gcmeter::output {
namespace {

using model::Verdict;

std::string_view word_of(Verdict verdict) {
  if (verdict == Verdict::pass) return "PASS";
  return verdict == Verdict::fail ? "FAIL" : "INCONCLUSIVE";
}

std::string runs_text(std::size_t runs) {
  return counted(static_cast<std::int64_t>(runs), "run");
}

std::string advice(const model::IncreaseResult& result) {
  if (!result.runs_to_decide)
    return fmt::format("The change is so near the limit that {} runs a side would not decide.",
                       model::most_runs_advised);
  if (!result.ratio.interval)
    return fmt::format("It needs at least {} runs a side, and 10 usually decide.", *result.runs_to_decide);
  return fmt::format("About {} runs a side would probably decide.", *result.runs_to_decide);
}

std::string doubts_text(const std::vector<std::string>& doubts) {
  constexpr std::size_t few = 3;
  std::string text;
  for (std::size_t i = 0; i < std::min(doubts.size(), few); ++i) text += fact("", doubts[i]);
  return doubts.size() > few ? text + fact("", fmt::format("So it is with {} more.", doubts.size() - few)) : text;
}

std::string increase_text(const model::IncreaseResult& result) {
  const auto value = [&](double number) { return value_text(*result.metric, number); };
  const auto with_interval = [](const model::Estimate& estimate, auto format) {
    return format(estimate.value) + (estimate.interval ? " (95%: " + interval_text(estimate, format) + ')' : "");
  };
  std::string text =
      fact(word_of(result.verdict), fmt::format("{} changed by {}; the limit is {:+g}%", result.metric->name,
                                                with_interval(result.ratio, change_text), 100 * result.max_increase));
  text += fact("  baseline", with_interval(result.baseline, value) + ", " + runs_text(result.baseline_runs));
  text += fact("  candidate", with_interval(result.candidate, value) + ", " + runs_text(result.candidate_runs));
  if (result.baseline.value > 0 &&
      std::abs((result.candidate.value / result.baseline.value) - result.ratio.value) > 0.02)
    text += fact("", "These are means. The change is that of the geometric means.");
  if (!result.doubts.empty()) return text + doubts_text(result.doubts);
  return result.verdict == Verdict::inconclusive ? text + fact("", advice(result)) : text;
}

std::string budget_text(const model::BudgetResult& result) {
  const model::Metric& metric = *result.budget.metric;
  std::string text = fmt::format("{} is {}{}{}; the budget is {}", metric.name, result.runs > 1 ? "at worst " : "",
                                 result.worst_is_lower_bound ? "at least " : "", value_text(metric, result.worst),
                                 value_text(metric, result.budget.most));
  if (result.runs_over > 0 && value_text(metric, result.worst) == value_text(metric, result.budget.most))
    text += ", which is less before rounding";
  if (result.runs > 1 && result.runs_over > 0)
    text += fmt::format(". Over it: {} of {}, most in {}", result.runs_over, runs_text(result.runs), result.worst_file);
  return fact(word_of(result.verdict), text) + doubts_text(result.doubts);
}

}  // namespace

std::string gate_text(const model::GateResult& result) {
  std::string text;
  for (const model::IncreaseResult& increase : result.increases) text += increase_text(increase);
  for (const model::BudgetResult& budget : result.budgets) text += budget_text(budget);
  for (const std::string& doubt : result.doubts) text += fact(word_of(Verdict::inconclusive), doubt);
  return text;
}

}  // namespace gcmeter::output
