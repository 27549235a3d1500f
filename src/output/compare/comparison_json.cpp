#include "output/compare/comparison_json.hpp"

#include <nlohmann/json.hpp>

#include "output/compare/comparison_words.hpp"
#include "output/compare/documents.hpp"
#include "output/html/html.hpp"
#include "output/html/page_assets.hpp"

namespace gcmeter::output {
namespace {

using model::Comparison;

Json metric_json(const model::Configuration& configuration, const model::Ranking& ranking, std::size_t index) {
  const model::Ranking::Entry& entry = ranking.entries[index];
  Json object = json(entry.mean, "mean");
  if (object.is_null()) return object;
  object["ratio"] = or_null(entry.ratio);
  object["p"] = or_null(entry.p);
  object["shown_worse"] = entry.shown_worse;
  for (const model::Sample& sample : configuration.samples)
    object["values"].push_back(or_null(sample.at(model::metric_index(ranking.metric->name))));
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

Json document_of(const Comparison& comparison, bool with_arguments) {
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

}  // namespace

std::string comparison_json(const Comparison& comparison, bool with_arguments) {
  return text_of(document_of(comparison, with_arguments));
}

std::string comparison_html(const Comparison& comparison, bool with_arguments) {
  Json document = document_of(comparison, with_arguments);
  document["plan"] = plan_text(comparison);
  document["overhead_text"] = overhead_text;
  document["notes"].push_back(method_text);
  for (const model::Overhead& overhead : comparison.overheads)
    document["overhead"][std::string{overhead.metric->name}]["text"] = baseline_text(comparison, overhead);
  for (std::size_t i = 0; i < comparison.configurations.size(); ++i)
    document["configurations"][i]["series"] = comparison.configurations[i].series;
  return page("Comparison", text_of(document, -1), {assets::common_script, assets::comparison_script});
}

}  // namespace gcmeter::output
