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
