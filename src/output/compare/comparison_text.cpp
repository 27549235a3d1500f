#include "output/compare/comparison_text.hpp"

#include <algorithm>
#include <cctype>
#include <numeric>

#include "core/parse.hpp"
#include "output/compare/comparison_words.hpp"
#include "output/compare/estimate_text.hpp"
#include "output/compare/sheet.hpp"
#include "output/text/words.hpp"

namespace gcmeter::output {
namespace {

using model::Comparison;

std::string_view standing(const model::Ranking& ranking, std::size_t index) {
  if (ranking.has_winner && ranking.best == index) return "winner";
  return ranking.entries[index].shown_worse ? "worse" : "";
}

/// Best first.
Table table_of(const Comparison& comparison, const model::Ranking& ranking) {
  Table table{{{std::string{ranking.metric->title}, "Mean", "95% interval", "To best", ""}},
              {verdict_text(comparison, ranking)}};
  std::vector<std::size_t> order(ranking.entries.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {},
                           [&](std::size_t i) { return ranking.entries[i].mean.value_or(model::Estimate{}).value; });
  const auto value = [&](double number) { return value_text(*ranking.metric, number); };
  for (const std::size_t i : order) {
    const model::Ranking::Entry& entry = ranking.entries[i];
    if (!entry.mean) continue;
    table.rows.push_back({comparison.configurations[i].label, value(entry.mean->value),
                          interval_text(*entry.mean, value), core::fixed(entry.ratio, 2),
                          std::string{standing(ranking, i)}});
  }
  return table;
}

Table overhead_table(const Comparison& comparison) {
  Table table{{{"Lower-bound overhead"}}, {std::string{overhead_text}}};
  for (const model::Overhead& overhead : comparison.overheads) {
    table.rows[0].insert(table.rows[0].end(), {overhead.metric->name == "cpu" ? "CPU" : "Wall", "95% interval"});
    table.sentences.push_back(baseline_text(comparison, overhead));
  }
  for (std::size_t i = 0; i < comparison.configurations.size(); ++i) {
    if (comparison.configurations[i].failure) continue;
    Row& row = table.rows.emplace_back(Row{comparison.configurations[i].label});
    for (const model::Overhead& overhead : comparison.overheads) {
      const auto& factor = overhead.factors[i];
      row.push_back(factor ? change_text(factor->value) : "-");
      row.push_back(interval_text(factor.value_or(model::Estimate{}), change_text));
    }
  }
  return table;
}

std::vector<Table> tables_of(const Comparison& comparison) {
  std::vector<Table> tables;
  for (const model::Ranking& ranking : comparison.rankings) {
    if (ranking.best) tables.push_back(table_of(comparison, ranking));
  }
  if (!comparison.overheads.empty()) tables.push_back(overhead_table(comparison));
  return tables;
}

std::vector<std::string> closing_notes(const Comparison& comparison) {
  std::vector<std::string> notes = comparison.notes;
  std::vector<std::string_view> missing;
  for (const model::Ranking& ranking : comparison.rankings) {
    if (!ranking.best) missing.push_back(ranking.metric->title);
  }
  if (missing.size() == comparison.rankings.size()) return notes;
  if (!missing.empty()) notes.push_back(fmt::format("Not measured: {}.", fmt::join(missing, ", ")));
  notes.emplace_back(method_text);
  return notes;
}

std::string indented(std::string_view lines) {
  std::string text;
  for (auto line = core::take_word(lines, "\n"); !line.empty(); line = core::take_word(lines, "\n")) {
    line.remove_prefix(std::min(line.find_first_not_of('\t'), line.size()));
    text += "    " + core::shorten(core::printable(line), 200) + '\n';
  }
  return text;
}

}  // namespace

std::string failures_text(const Comparison& comparison) {
  std::string text;
  for (const model::Configuration& each : comparison.configurations) {
    if (each.failure)
      text += '\n' + wrap("", each.label + " failed: " + each.failure->reason) + indented(each.failure->last_output);
  }
  return text;
}

std::string comparison_text(const Comparison& comparison) {
  std::string text = wrap("Verdict: ", recommendation_text(comparison)) + '\n' + wrap("", plan_text(comparison));
  for (const Comparison::Command& command : comparison.commands)
    text += core::printable(fmt::format("{}: {}", command.label, command.text)) + '\n';
  std::size_t label_width = 20;
  for (const model::Configuration& each : comparison.configurations)
    label_width = std::max(label_width, core::columns(each.label) + 2);
  text += failures_text(comparison);
  for (const Table& table : tables_of(comparison)) text += plain_text(table, label_width);
  text += '\n';
  for (const std::string& note : closing_notes(comparison)) text += wrap("Note: ", note);
  return text;
}

std::string comparison_markdown(const Comparison& comparison, bool with_arguments) {
  std::string text = fmt::format("### gcmeter compare\n\n**{}**\n\n{}.\n\n", markdown(recommendation_text(comparison)),
                                 plan_text(comparison));
  for (std::size_t i = 0; i < comparison.commands.size(); ++i)
    text += "- " + markdown(comparison.commands[i].label + ": " + command_text(comparison, i, with_arguments)) + '\n';
  for (const model::Configuration& each : comparison.configurations) {
    if (each.failure)
      text += fmt::format("\n**Failed:** {}: {}\n\n{}", markdown(each.label), each.failure->reason,
                          with_arguments ? indented(each.failure->last_output) : "");
  }
  for (const Table& table : tables_of(comparison)) text += markdown(table);
  for (const std::string& note : closing_notes(comparison)) text += '\n' + markdown(note) + '\n';
  return text;
}

}  // namespace gcmeter::output
