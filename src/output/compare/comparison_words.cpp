#include "output/compare/comparison_words.hpp"

#include "output/compare/estimate_text.hpp"
#include "output/text/words.hpp"

namespace gcmeter::output {

std::string verdict_text(const model::Comparison& comparison, const model::Ranking& ranking) {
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

std::string recommendation_text(const model::Comparison& comparison) {
  const auto finished = std::ranges::count_if(comparison.configurations,
                                              [](const auto& each) { return !each.failure && !each.samples.empty(); });
  if (finished < 2)
    return finished == 0 ? "No configuration finished."
                         : "Only one configuration finished, so there is nothing to choose from.";
  if (!comparison.recommendation) {
    const std::string undecided = "These runs cannot tell which to take. ";
    if (const auto runs = comparison.runs_to_decide)
      return undecided + fmt::format("About {} runs of each would probably part the two quickest.", *runs);
    return undecided + (comparison.runs < std::int64_t{model::fewest_runs_to_judge}
                            ? "More runs of each may."
                            : "The two quickest are so close that either will do.");
  }
  const auto [chosen, because] = *comparison.recommendation;
  const std::string text =
      fmt::format("Take {}. {}", comparison.configurations[chosen].label,
                  because->name == "wall"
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

std::string baseline_text(const model::Comparison& comparison, const model::Overhead& overhead) {
  return fmt::format("{}: the baseline is {}, that of {} less its {}.", overhead.metric->title,
                     value_text(*overhead.metric, overhead.baseline),
                     comparison.configurations[overhead.baseline_from].label,
                     overhead.metric->name == "cpu" ? "GC CPU" : "pauses");
}

std::string plan_text(const model::Comparison& comparison) {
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

std::string command_text(const model::Comparison& comparison, std::size_t command, bool with_arguments) {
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

}  // namespace gcmeter::output
