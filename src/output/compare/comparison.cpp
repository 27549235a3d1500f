#include <algorithm>
#include <numeric>

#include "core/parse.hpp"
#include "output/compare/sheet.hpp"
#include "output/compare/values.hpp"
#include "output/html/html.hpp"
#include "output/html/page_assets.hpp"
#include "output/text/words.hpp"

namespace gcmeter::output {
namespace {

using model::Comparison;

constexpr std::string_view method_text =
    "Intervals are at 95%. Differences are by Welch's test on logarithms, with Holm's correction over all pairs and "
    "metrics: where there are none, at most 1 comparison in 20 shows any.";

constexpr std::string_view overhead_text =
    "This is each total over the smallest total less its GC cost. It exposes barriers, but is a lower bound, since "
    "that baseline still has some GC cost in it. It holds only if every run does the same fixed amount of work.";

/// Who won, or that no difference was shown.
std::string verdict_text(const Comparison& comparison, const model::Ranking& ranking) {
  if (!ranking.best) return "Not measured.";
  std::vector<std::string_view> level;
  std::int64_t worse = 0;
  std::int64_t unknown = 0;
  for (std::size_t i = 0; i < ranking.entries.size(); ++i) {
    const model::Ranking::Entry& entry = ranking.entries[i];
    if (entry.mean && !entry.shown_worse) level.emplace_back(comparison.configurations[i].label);
    worse += entry.shown_worse ? 1 : 0;
    unknown += !entry.mean && !comparison.configurations[i].failure ? 1 : 0;
  }
  const std::string left_out =
      unknown > 0 ? fmt::format(" Not measured for {}.", counted(unknown, "configuration")) : "";
  if (ranking.has_winner) return fmt::format("The winner is {}.{}", level.front(), left_out);
  if (level.size() == 1) return "There is nothing to compare it with." + left_out;
  if (worse == 0) return "No winner: no difference shown." + left_out;
  return fmt::format("No winner: no difference shown between {} and {}. The rest are worse.{}",
                     comparison.configurations[*ranking.best].label, counted(std::ssize(level) - 1, "other"), left_out);
}

/// Which configuration to take and why, or what would settle that.
std::string recommendation_text(const Comparison& comparison) {
  const auto finished = std::ranges::count_if(comparison.configurations,
                                              [](const auto& each) { return !each.failure && !each.samples.empty(); });
  if (finished < 2)
    return finished == 0 ? "No configuration finished."
                         : "Only one configuration finished, so there is nothing to choose from.";
  if (!comparison.recommendation) {
    std::vector<std::string_view> two;
    two.reserve(comparison.quickest.size());
    for (const std::size_t i : comparison.quickest) two.emplace_back(comparison.configurations[i].label);
    const std::string undecided =
        "These runs cannot tell which to take. " +
        (two.empty() ? "" : fmt::format("The two quickest are {}. ", fmt::join(two, " and ")));
    if (const auto runs = comparison.runs_to_decide)
      return undecided + fmt::format("About {} runs of each would probably part them.", *runs);
    return undecided + (comparison.runs < std::int64_t{model::fewest_runs_to_judge}
                            ? "More runs of each may tell."
                            : "They are so close that either will do.");
  }
  const auto [chosen, because] = *comparison.recommendation;
  const std::string text =
      fmt::format("Take {}. {}", comparison.configurations[chosen].label,
                  because->name == "wall" || because->name == "throughput"
                      ? "It is the quickest."
                      : fmt::format("No other is shown to be quicker, and it wins on this: {}.", because->title));
  std::vector<std::string> prices;
  for (const model::Ranking& ranking : comparison.rankings) {
    const model::Ranking::Entry& entry = ranking.entries[chosen];
    if (entry.shown_worse && entry.ratio)
      prices.push_back(fmt::format("{} ({})", ranking.metric->title, change_text(*entry.ratio)));
  }
  return prices.empty() ? text : text + fmt::format(" Others do better on: {}.", fmt::join(prices, ", "));
}

/// The heap and collector options of the configuration to take, or of the quickest where either will do.
std::string options_to_paste(const Comparison& comparison) {
  const bool either_will_do = !comparison.quickest.empty() && !comparison.runs_to_decide &&
                              comparison.runs >= std::int64_t{model::fewest_runs_to_judge};
  if (!comparison.recommendation && !either_will_do) return "";
  const std::size_t chosen =
      comparison.recommendation ? comparison.recommendation->configuration : comparison.quickest[0];
  return fmt::format(
      "{}", fmt::join(comparison.configurations[chosen].subject.options.value_or(std::vector<std::string>{}), " "));
}

std::string baseline_text(const Comparison& comparison, const model::Overhead& overhead) {
  return fmt::format("{}: the baseline is {}, that of {} less its {}.", overhead.metric->title,
                     value_text(*overhead.metric, overhead.baseline),
                     comparison.configurations[overhead.baseline_from].label,
                     overhead.metric->name == "cpu" ? "GC CPU" : "pauses");
}

/// How many runs, on how many CPUs.
std::string plan_text(const Comparison& comparison) {
  std::size_t least = SIZE_MAX;
  std::size_t most = 0;
  for (const model::Configuration& each : comparison.configurations) {
    if (!each.failure) least = std::min(least, each.samples.size());
    if (!each.failure) most = std::max(most, each.samples.size());
  }
  return fmt::format("{}, {}{} of each after {} to warm up{}",
                     counted(std::ssize(comparison.configurations), "configuration"),
                     least < most ? fmt::format("{} to ", least) : "", counted(static_cast<std::int64_t>(most), "run"),
                     comparison.warmup, comparison.cpus ? ", on " + counted(*comparison.cpus, "CPU") : "");
}

/// Without arguments it is the program's name, and those GC options that all its configurations had.
std::string command_text(const Comparison& comparison, std::size_t command, bool with_arguments) {
  if (with_arguments) return comparison.commands[command].text;
  std::optional<std::vector<std::string>> shared;
  for (const model::Configuration& each : comparison.configurations) {
    if (each.command != command || each.samples.empty()) continue;
    std::vector<std::string> words = each.subject.options.value_or(std::vector<std::string>{});
    if (each.subject.name) words.insert(words.begin(), *each.subject.name);
    if (each.subject.version) words.push_back("(JDK " + *each.subject.version + ')');
    if (!shared) shared = words;
    std::erase_if(*shared, [&](const std::string& word) { return std::ranges::count(words, word) == 0; });
  }
  return fmt::format("{}", fmt::join(shared.value_or(std::vector<std::string>{}), " "));
}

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
  const auto mean = [&](std::size_t i) { return ranking.entries[i].mean.value_or(model::Estimate{}).value; };
  std::ranges::stable_sort(order,
                           [&](std::size_t a, std::size_t b) { return ranking.metric->is_worse(mean(b), mean(a)); });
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

std::string comparison_text(const Comparison& comparison) {
  std::string text = wrap("Verdict: ", recommendation_text(comparison));
  if (const std::string options = options_to_paste(comparison); !options.empty())
    text += "         " + core::printable(options) + '\n';
  text += '\n' + wrap("", plan_text(comparison));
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

Json metric_json(const model::Configuration& configuration, const model::Ranking& ranking, std::size_t index) {
  const model::Ranking::Entry& entry = ranking.entries[index];
  Json object = json(entry.mean, "mean");
  if (object.is_null()) return object;
  object["ratio"] = or_null(entry.ratio);
  object["p"] = or_null(entry.p);
  object["shown_worse"] = entry.shown_worse;
  for (const model::Sample& sample : configuration.samples)
    object["values"].push_back(or_null(model::value_in(sample, ranking.metric->name)));
  return object;
}

Json configuration_json(const Comparison& comparison, std::size_t index, bool with_arguments) {
  const model::Configuration& each = comparison.configurations[index];
  Json object;
  object["label"] = each.label;
  object["command"] = each.command;
  object["parameters"] = object["metrics"] = object["overhead"] = Json::object();
  for (const auto& [name, value] : each.parameters) object["parameters"][name] = value;
  for (const model::Ranking& ranking : comparison.rankings)
    object["metrics"][std::string{ranking.metric->name}] = metric_json(each, ranking, index);
  for (const model::Overhead& overhead : comparison.overheads)
    object["overhead"][std::string{overhead.metric->name}] = json(overhead.factors[index], "factor");
  object["runs"] = each.samples.size();
  object["heap_bytes"] = or_null(each.heap_bytes);
  object["failure"] = each.failure ? Json{{"reason", each.failure->reason},
                                          {"last_output", with_arguments ? each.failure->last_output : ""}}
                                   : Json{};
  return object;
}

Json comparison_json(const Comparison& comparison, bool with_arguments) {
  Json document;
  document["comparison_schema"] = 1;
  document["runs"] = comparison.runs;
  document["warmup"] = comparison.warmup;
  document["cpus"] = or_null(comparison.cpus);
  document["interrupted"] = comparison.interrupted;
  for (std::size_t i = 0; i < comparison.commands.size(); ++i)
    document["commands"].push_back(
        {{"label", comparison.commands[i].label}, {"text", command_text(comparison, i, with_arguments)}});
  for (std::size_t i = 0; i < comparison.configurations.size(); ++i)
    document["configurations"].push_back(configuration_json(comparison, i, with_arguments));
  for (const model::Ranking& ranking : comparison.rankings) {
    Json& metric = document["metrics"][std::string{ranking.metric->name}];
    metric["title"] = ranking.metric->title;
    metric["unit"] = word_for(ranking.metric->unit);
    metric["best"] = or_null(ranking.best);
    metric["winner"] = ranking.has_winner ? or_null(ranking.best) : Json{};
    metric["verdict"] = verdict_text(comparison, ranking);
  }
  document["overhead"] = Json::object();
  for (const model::Overhead& overhead : comparison.overheads) {
    Json& baseline = document["overhead"][std::string{overhead.metric->name}];
    baseline["baseline_ns"] = overhead.baseline;
    baseline["baseline_from"] = overhead.baseline_from;
  }
  document["verdict"] = recommendation_text(comparison);
  document["recommendation"] = nullptr;
  if (const auto& chosen = comparison.recommendation) {
    const model::Configuration& each = comparison.configurations[chosen->configuration];
    document["recommendation"] = {{"configuration", chosen->configuration},
                                  {"label", each.label},
                                  {"because", chosen->because->name},
                                  {"options", each.subject.options.value_or(std::vector<std::string>{})},
                                  {"metrics", Json(document["configurations"][chosen->configuration]["metrics"])}};
  }
  document["notes"] = comparison.notes;
  return document;
}

/// The JSON document with more words, and the script that draws it.
std::string comparison_html(const Comparison& comparison, Json document) {
  document["paste"] = options_to_paste(comparison);
  document["plan"] = plan_text(comparison);
  document["overhead_text"] = overhead_text;
  document["notes"].push_back(method_text);
  for (const model::Overhead& overhead : comparison.overheads)
    document["overhead"][std::string{overhead.metric->name}]["text"] = baseline_text(comparison, overhead);
  for (std::size_t i = 0; i < comparison.configurations.size(); ++i)
    document["configurations"][i]["series"] = comparison.configurations[i].series;
  return page("Comparison", text_of(document, -1), {assets::common_script, assets::comparison_script});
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

Documents documents_of(const Comparison& comparison, bool with_arguments) {
  const Json document = comparison_json(comparison, with_arguments);
  return {comparison_text(comparison), text_of(document), comparison_markdown(comparison, with_arguments),
          comparison_html(comparison, document)};
}

}  // namespace gcmeter::output
