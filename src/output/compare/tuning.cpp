#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "output/compare/sheet.hpp"
#include "output/compare/values.hpp"
#include "output/text/words.hpp"

namespace gcmeter::output {
namespace {

using Outcome = model::Tuning::Outcome;
using Unit = model::Metric::Unit;

bool is_a_server(const model::Tuning& tuning) {
  return !tuning.trials.empty() && tuning.trials.front().sample.contains("throughput");
}

std::string gains_of(const model::Measured& choice) {
  std::vector<std::string> gains;
  for (const auto& figure : choice.figures) {
    const auto& interval = figure.ratio.interval;
    if (interval && (interval->high < 1 || interval->low > 1) && figure.metric->name != "gc_cpu" &&
        figure.metric->name != "pause_total") {
      gains.push_back(fmt::format("the {} is {} (was {})", in_a_sentence(figure.metric->title),
                                  value_text(*figure.metric, figure.value.value),
                                  value_text(*figure.metric, figure.as_given.value)));
    }
  }
  return gains.empty() ? "" : fmt::format(" With that, {}.", fmt::join(gains, ", "));
}

std::string misses_of(const model::Measured& choice, const model::TuneRequest& request) {
  std::vector<std::string> misses;
  for (const auto& figure : choice.figures) {
    const model::Metric& metric = *figure.metric;
    if (std::ranges::count(choice.missed, &metric) == 0) continue;
    const std::string name = "the " + in_a_sentence(metric.title);
    const auto goal = std::ranges::find(request.goals, &metric, &model::Budget::metric);
    if (goal == request.goals.end()) {
      misses.push_back(metric.is_worse(figure.ratio_of_medians, figure.ratio.value)
                           ? fmt::format("{} changed by {} in the median", name, change_text(figure.ratio_of_medians))
                           : fmt::format("{} changed by {}", name, change_text(figure.ratio.value)));
      continue;
    }
    misses.push_back(fmt::format("{} was {} to {}, {} the goal of {}", name, metric.more_is_better ? "down" : "up",
                                 value_text(metric, figure.worst),
                                 metric.is_worse(figure.worst, goal->limit) ? "against" : "too near",
                                 value_text(metric, goal->limit)));
  }
  return fmt::format("{}", fmt::join(misses, ", and "));
}

std::string why_kept(const model::Tuning& tuning) {
  const model::Candidate& present = tuning.present;
  std::string text = "Keep what you have";
  if (!present.family.empty())
    text += fmt::format(": {} on {}{}", tuning.program.empty() ? "the JVM" : tuning.program, present.family,
                        present.heap > 0 ? ", with a heap of up to " + core::size_text(present.heap) : "");
  text += tuning.request.goals.empty() ? ". No" : ". It meets the goals, and no";
  text += " other setting is shown to do better.";
  if (!tuning.rival) return text;
  const std::string misses = misses_of(*tuning.rival, tuning.request);
  return text + fmt::format(" The nearest was {}, but in fresh runs {}.", name_of(tuning.rival->candidate),
                            misses.empty() ? "it was not clearly better" : misses);
}

std::string why_unfinished(const model::Tuning& tuning) {
  if (tuning.signal) return "It was interrupted, so nothing is confirmed.";
  if (tuning.failure_as_given)
    return fmt::format("The command as given failed in a later run ({}), so nothing is confirmed.",
                       *tuning.failure_as_given);
  return "The budget was too short, so nothing is confirmed. It has to allow for some 40 runs.";
}

std::vector<std::string> verdict_of(const model::Tuning& tuning) {
  if (!tuning.choice || tuning.outcome == Outcome::unfinished) return {why_unfinished(tuning)};
  const model::Measured& choice = *tuning.choice;
  const std::string name = name_of(choice.candidate);
  std::vector<std::string> verdict;
  if (tuning.outcome == Outcome::keep) {
    verdict = {why_kept(tuning)};
  } else if (tuning.outcome == Outcome::better) {
    verdict = {fmt::format("Use {}.{}", name, gains_of(choice))};
  } else {
    verdict = {
        fmt::format("Nothing is sure to meet the goals, not even the command as given. The nearest is {}, where {}.",
                    name, misses_of(choice, tuning.request))};
  }
  std::string sizes =
      fmt::format("A container for {} needs {}.", choice.candidate.heap > 0 ? "it" : "the command as given",
                  core::size_text(choice.container_bytes));
  if (tuning.min_heap && choice.candidate.heap > 0) {
    sizes =
        fmt::format("That heap is {:.0f}% above the smallest in which it ran, {}. {}",
                    100 * ((static_cast<double>(choice.candidate.heap) / static_cast<double>(*tuning.min_heap)) - 1),
                    core::size_text(*tuning.min_heap), sizes);
  } else if (tuning.min_heap) {
    sizes += fmt::format(" The smallest heap in which it ran at all is {}.", core::size_text(*tuning.min_heap));
  }
  verdict.push_back(sizes + (choice.candidate.options.empty() ? "" : " Put this after the JVM's own options:"));
  return verdict;
}

Table figures_table(const model::Measured& choice, const std::string& column) {
  Table table{{{choice.is_confirmed ? "Fresh runs" : "Unconfirmed", "As given", column, "Change", "95% interval"}}};
  const bool is_as_given = choice.candidate.heap == 0;
  if (is_as_given) table.rows[0] = {table.rows[0][0], "As given", "95% interval"};
  for (const auto& [metric, value, as_given, ratio, worst, ratio_of_medians] : choice.figures) {
    const auto text = [unit = metric](double number) { return value_text(*unit, number); };
    table.rows.push_back(is_as_given ? Row{std::string{metric->title}, text(value.value), interval_text(value, text)}
                                     : Row{std::string{metric->title}, text(as_given.value), text(value.value),
                                           change_text(ratio.value), interval_text(ratio, change_text)});
  }
  table.sentences = {
      fmt::format("These are means of {}. The figures of pauses take in stalls, and the time to reach safepoints.",
                  counted(static_cast<std::int64_t>(choice.runs), "run"))};
  return table;
}

/// The trials of each candidate, by family and then by heap.
using ByCandidate = std::map<std::pair<std::string, std::int64_t>, std::vector<const model::TuneTrial*>>;

ByCandidate by_candidate(const model::Tuning& tuning) {
  ByCandidate all;
  for (const model::TuneTrial& trial : tuning.trials)
    all[{trial.candidate.family, trial.candidate.heap}].push_back(&trial);
  return all;
}

std::optional<double> mean_of(const std::vector<const model::TuneTrial*>& trials, std::string_view metric) {
  double sum = 0;
  for (const model::TuneTrial* trial : trials) {
    const auto value = model::value_in(trial->sample, metric);
    if (!value) return std::nullopt;
    sum += *value;
  }
  return sum / static_cast<double>(trials.size());
}

std::string short_reason(const std::string& failure) {
  return failure.ends_with("requests failed") ? "lost requests" : core::shorten(failure, 14);
}

struct TrialColumn {
  std::string_view metric;
  std::string_view heading;
};

std::array<TrialColumn, 4> columns_of(const model::Tuning& tuning) {
  const TrialColumn longest{"pause_max", "Longest stop"};
  const TrialColumn memory{"peak_rss", "Peak RSS"};
  if (is_a_server(tuning)) return {{{"throughput", "Throughput"}, {"p99", "p99"}, longest, memory}};
  return {{{"wall", "Wall"}, {"cpu", "CPU"}, longest, memory}};
}

Table trials_table(const model::Tuning& tuning) {
  Table table{{{"Tried", "Runs"}}};
  for (const TrialColumn& column : columns_of(tuning)) table.rows[0].emplace_back(column.heading);
  for (const auto& [key, trials] : by_candidate(tuning)) {
    Row& row = table.rows.emplace_back(Row{name_of(trials[0]->candidate), std::to_string(trials.size())});
    const auto failed =
        std::ranges::find_if(trials, [](const model::TuneTrial* trial) { return trial->failure.has_value(); });
    for (const auto& [metric, heading] : columns_of(tuning)) {
      const auto mean = mean_of(trials, metric);
      row.push_back(mean ? value_text(model::metric_named(metric), *mean) : "-");
    }
    if (failed != trials.end()) row[4] = short_reason((*failed)->failure.value_or(""));
  }
  table.sentences = {
      fmt::format("{} took {}.", counted(std::ssize(tuning.trials), "run"), core::duration_text(tuning.spent.ns()))};
  return table;
}

Chart chart_of(const model::Tuning& tuning, const model::Metric& metric) {
  Chart chart{fmt::format("{} by heap size", metric.title), Unit::bytes, metric.unit, true};
  for (const auto& [key, trials] : by_candidate(tuning)) {
    const auto mean = mean_of(trials, metric.name);
    const bool has_failed = std::ranges::any_of(trials, [](const auto* trial) { return trial->failure.has_value(); });
    const bool is_as_given = key.second == 0;
    const std::int64_t heap = is_as_given ? tuning.present.heap : key.second;
    if ((!mean && !has_failed) || heap == 0) continue;
    const std::string name = is_as_given ? "As given" : key.first;
    if (chart.series.empty() || chart.series.back().name != name) chart.series.push_back({name});
    const bool is_chosen = (tuning.outcome == Outcome::better || tuning.outcome == Outcome::keep) && tuning.choice &&
                           key == std::pair{tuning.choice->candidate.family, tuning.choice->candidate.heap};
    std::string label = is_as_given ? "now" : "";
    if (heap == tuning.min_heap && key.first == tuning.present.family) label = "smallest";
    chart.series.back().points.push_back({static_cast<double>(heap), mean.value_or(0), is_chosen, label, has_failed});
  }
  return chart;
}

Json choice_json(const model::Measured& choice) {
  Json object{{"options", choice.candidate.options},
              {"collector", choice.candidate.family.empty() ? Json{} : Json(choice.candidate.family)},
              {"heap_bytes", choice.candidate.heap > 0 ? Json(choice.candidate.heap) : Json{}},
              {"container_bytes", choice.container_bytes},
              {"runs", choice.runs},
              {"confirmed", choice.is_confirmed},
              {"metrics", Json::object()}};
  for (const auto& figure : choice.figures) {
    Json& metric = object["metrics"][std::string{figure.metric->name}] = json(figure.value, "mean");
    metric["worst"] = figure.worst;
    metric["as_given"] = json(figure.as_given, "mean");
    metric["ratio"] = json(figure.ratio, "value");
  }
  return object;
}

Sheet tuning_sheet(const model::Tuning& tuning) {
  Sheet sheet{.command = "tune", .verdict = verdict_of(tuning), .notes = tuning.notes, .ends_with_verdict = true};
  sheet.tables.push_back(trials_table(tuning));
  if (tuning.choice && tuning.outcome != Outcome::unfinished) {
    sheet.paste = fmt::format("{}", fmt::join(tuning.choice->candidate.options, " "));
    const bool shows_the_rival = tuning.outcome == Outcome::keep && tuning.rival;
    const model::Measured& shown = shows_the_rival ? tuning.rival.value_or(*tuning.choice) : *tuning.choice;
    sheet.tables.insert(sheet.tables.begin(),
                        figures_table(shown, tuning.outcome == Outcome::better ? "Chosen" : "Nearest"));
  }
  for (const TrialColumn& column : columns_of(tuning))
    sheet.charts.push_back(chart_of(tuning, model::metric_named(column.metric)));
  return sheet;
}

std::string tuning_json(const model::Tuning& tuning) {
  const bool is_recommended = tuning.outcome == Outcome::better || tuning.outcome == Outcome::keep;
  const Json choice = tuning.choice ? choice_json(*tuning.choice) : Json{};
  Json document{
      {"tune_schema", 1},
      {"outcome", std::array{"better", "keep", "unmet", "unfinished"}.at(static_cast<std::size_t>(tuning.outcome))},
      {"verdict", verdict_of(tuning).front()},
      {"recommendation", is_recommended ? choice : Json{}},
      {"nearest", is_recommended ? Json{} : choice},
      {"min_heap_bytes", or_null(tuning.min_heap)},
      {"interrupted", tuning.signal.has_value()},
      {"spent_ns", tuning.spent.ns()},
      {"trials", Json::array()},
      {"notes", tuning.notes}};
  for (const model::TuneTrial& trial : tuning.trials) {
    document["trials"].push_back({{"stage", std::array{"as_given", "smallest_heap", "search", "confirmation"}.at(
                                                static_cast<std::size_t>(trial.stage))},
                                  {"options", trial.candidate.options},
                                  {"heap_bytes", trial.candidate.heap > 0 ? Json(trial.candidate.heap) : Json{}},
                                  {"failure", or_null(trial.failure)},
                                  {"metrics", trial.sample}});
  }
  return text_of(document);
}

}  // namespace

std::string name_of(const model::Candidate& candidate) {
  return candidate.heap == 0 ? "as given" : fmt::format("{}, {}", candidate.family, core::size_text(candidate.heap));
}

Documents documents_of(const model::Tuning& tuning) {
  return documents_of(tuning_sheet(tuning), tuning_json(tuning));
}

}  // namespace gcmeter::output
