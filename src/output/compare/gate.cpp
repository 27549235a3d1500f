#include <algorithm>

#include "model/sums.hpp"
#include "output/compare/sheet.hpp"
#include "output/compare/values.hpp"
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

/// What held the application up for longer than a budget that was kept.
std::vector<std::string> hidden_waits(const model::BudgetResult& result) {
  std::vector<std::string> sentences;
  if (const auto stop = result.hidden_stop) {
    sentences.push_back(fmt::format(
        "But a stop took {}, with the way to its safepoint and all the pauses in it. stop_max gates on that.",
        value_text(model::Metric::Unit::ns, *stop)));
  }
  if (const auto stall = result.hidden_stall) {
    sentences.push_back(fmt::format("But a thread waited {} for memory, outside any pause. stall_max gates on that.",
                                    value_text(model::Metric::Unit::ns, *stall)));
  }
  return sentences;
}

std::string budget_text(const model::BudgetResult& result) {
  const model::Metric& metric = *result.budget.metric;
  std::string text = fmt::format("{} is {}{}{}; the budget is {}", metric.name, result.runs > 1 ? "at worst " : "",
                                 result.worst_is_lower_bound ? "at least " : "", value_text(metric, result.worst),
                                 value_text(metric, result.budget.limit));
  if (result.runs_over > 0 && value_text(metric, result.worst) == value_text(metric, result.budget.limit))
    text += ", which is less before rounding";
  if (result.runs > 1 && result.runs_over > 0)
    text += fmt::format(". Over it: {} of {}, most in {}", result.runs_over, runs_text(result.runs), result.worst_file);
  return fact(word_of(result.verdict), text) + doubts_text(result.doubts) + doubts_text(hidden_waits(result));
}

std::string forbidden_text(const model::ForbiddenResult& result) {
  if (result.verdict == Verdict::pass) return result.code + " was not found";
  return fmt::format("{} {} in {}. {}", result.code, result.verdict == Verdict::fail ? "was found" : "cannot be seen",
                     result.file, result.words);
}

std::string gate_text(const model::GateResult& result) {
  std::string text;
  for (const model::IncreaseResult& increase : result.increases) text += increase_text(increase);
  for (const model::BudgetResult& budget : result.budgets) text += budget_text(budget);
  for (const model::ForbiddenResult& each : result.forbidden) text += fact(word_of(each.verdict), forbidden_text(each));
  for (const std::string& doubt : result.doubts) text += fact(word_of(Verdict::inconclusive), doubt);
  return text;
}

Sheet gate_sheet(const model::GateResult& result) {
  Table table{{{"Rule", "Verdict", "Measured", "Limit"}}};
  const auto add = [&table](std::string_view name, Verdict verdict, std::string measured, std::string limit,
                            const std::vector<std::string>& doubts) {
    table.rows.push_back({std::string{name}, std::string{word_of(verdict)}, std::move(measured), std::move(limit)});
    append_new(table.sentences, doubts);
  };
  for (const model::IncreaseResult& each : result.increases) {
    add(each.metric->name, each.verdict,
        fmt::format("{} ({})", change_text(each.ratio.value), interval_text(each.ratio, change_text)),
        change_text(1 + each.max_increase),
        each.verdict == Verdict::inconclusive && each.doubts.empty() ? std::vector{advice(each)} : each.doubts);
  }
  for (const model::BudgetResult& each : result.budgets) {
    const model::Metric& metric = *each.budget.metric;
    add(metric.name, each.verdict, value_text(metric, each.worst), value_text(metric, each.budget.limit), each.doubts);
    append_new(table.sentences, hidden_waits(each));
  }
  for (const model::ForbiddenResult& each : result.forbidden) {
    add(each.code, each.verdict, each.verdict == Verdict::fail ? "found" : "-", "forbidden", {});
    if (each.verdict != Verdict::pass) table.sentences.push_back(forbidden_text(each));
  }
  append_new(table.sentences, result.doubts);
  return {.command = "check",
          .verdict = {std::string{word_of(result.verdict)}},
          .tables = {std::move(table)},
          .notes = result.warnings};
}

std::string gate_json(const model::GateResult& result) {
  const auto word = [](Verdict verdict) {
    return std::array{"pass", "inconclusive", "fail"}.at(static_cast<std::size_t>(verdict));
  };
  Json document{{"check_schema", 1},          {"verdict", word(result.verdict)}, {"increases", Json::array()},
                {"budgets", Json::array()},   {"findings", Json::array()},       {"doubts", result.doubts},
                {"warnings", result.warnings}};
  for (const model::IncreaseResult& each : result.increases) {
    document["increases"].push_back({{"metric", each.metric->name},
                                     {"verdict", word(each.verdict)},
                                     {"max_increase", each.max_increase},
                                     {"baseline", json(each.baseline, "mean")},
                                     {"candidate", json(each.candidate, "mean")},
                                     {"ratio", json(each.ratio, "value")},
                                     {"doubts", each.doubts}});
  }
  for (const model::BudgetResult& each : result.budgets) {
    document["budgets"].push_back({{"metric", each.budget.metric->name},
                                   {"verdict", word(each.verdict)},
                                   {"max", each.budget.limit},
                                   {"worst", each.worst},
                                   {"worst_file", each.worst_file},
                                   {"hidden_stop_ns", or_null(each.hidden_stop)},
                                   {"hidden_stall_ns", or_null(each.hidden_stall)},
                                   {"doubts", each.doubts}});
  }
  for (const model::ForbiddenResult& each : result.forbidden)
    document["findings"].push_back({{"code", each.code}, {"verdict", word(each.verdict)}, {"file", each.file}});
  return text_of(document);
}

}  // namespace

Documents documents_of(const model::GateResult& result) {
  Documents documents = documents_of(gate_sheet(result), gate_json(result));
  documents.text = gate_text(result);
  return documents;
}

}  // namespace gcmeter::output
