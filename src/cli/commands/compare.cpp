#include <unistd.h>

#include <algorithm>

#include "app/compare/sweep.hpp"
#include "app/launch/signals.hpp"
#include "cli/command_template.hpp"
#include "cli/commands.hpp"
#include "cli/outputs.hpp"
#include "cli/status_line.hpp"
#include "core/text.hpp"
#include "output/compare/comparison_json.hpp"
#include "output/compare/comparison_text.hpp"
#include "output/export/json.hpp"

namespace gcmeter::cli {
namespace {

constexpr std::size_t most_configurations = 500;

Result<std::vector<model::Parameters>> combinations(const CompareOptions& options) {
  std::vector<model::Parameters> all(1);
  for (const auto& [name, list] : options.lists) {
    if (name.empty() || name.find_first_of("{}=, ") != std::string::npos)
      return failure("-L takes a NAME and then its values, as in: -L gc Serial,G1");
    if (std::ranges::count(options.lists, name, &model::Parameters::value_type::first) > 1)
      return failure("-L {} is given twice", name);
    const std::vector<std::string> values = split_values(list);
    if (all.size() * values.size() * options.commands.size() > most_configurations)
      return std::vector<model::Parameters>{};
    std::vector<model::Parameters> longer;
    for (const model::Parameters& earlier : all) {
      for (const std::string& value : values) longer.emplace_back(earlier).emplace_back(name, value);
    }
    all = std::move(longer);
  }
  return all;
}

Result<model::Comparison> plan(const CompareOptions& options) {
  const auto all = combinations(options);
  if (!all) return tl::unexpected{all.error()};
  if (all->empty() || options.commands.size() > most_configurations)
    return failure("more than {} configurations, the limit", most_configurations);
  model::Comparison comparison{.runs = options.runs, .warmup = options.warmup};
  for (std::size_t i = 0; i < options.commands.size(); ++i) {
    const bool is_named = i < options.names.size();
    const auto& command = comparison.commands.emplace_back(
        model::Comparison::Command{is_named ? options.names[i] : fmt::format("#{}", i + 1), options.commands[i]});
    for (const model::Parameters& parameters : *all) {
      auto words = command_words(command.text, parameters);
      if (!words) return tl::unexpected{words.error()};
      std::vector<std::string> label;
      if (is_named || options.commands.size() > 1 || parameters.empty()) label.push_back(command.label);
      for (const auto& [name, value] : parameters) label.push_back(fmt::format("{}={}", name, value));
      comparison.configurations.push_back(
          {fmt::format("{}", fmt::join(label, " ")), i, parameters, std::move(*words), is_named ? command.label : ""});
    }
  }
  for (const auto& [name, list] : options.lists) {
    const std::string mark = '{' + name + '}';
    if (std::ranges::any_of(options.commands, [&](const auto& text) { return text.find(mark) != std::string::npos; }))
      continue;
    comparison.notes.push_back(fmt::format("No command has {} in it, so its values change nothing.", mark));
    complain(comparison.notes.back());
  }
  return comparison;
}

/// A bar on a terminal, and elsewhere a line for each round.
class ProgressLine {
 public:
  explicit ProgressLine(std::int64_t rounds) : rounds_{rounds} {}

  void show(const app::SweepProgress& now) {
    std::string text = now.round < 1 ? "Warming up" : fmt::format("Round {} of {}", now.round, rounds_);
    if (now.left) text += ", " + time_left(*now.left);
    if (!line_.is_terminal()) {
      if (std::exchange(round_, now.round) != now.round) line_.show(text);
      return;
    }
    line_.show(fmt::format("[{:<20}] {}/{}  {}  {}",
                           std::string(static_cast<std::size_t>(20 * now.done / now.total), '#'), now.done, now.total,
                           text, now.running->label));
  }

  void clear() const { line_.clear(); }

 private:
  StatusLine line_;
  std::int64_t rounds_;
  std::optional<std::int64_t> round_;
};

Result<int> compare(const CompareOptions& options) {
  auto outputs = SheetOutputs::claim(options.files);
  auto comparison = outputs.and_then([&](const SheetOutputs&) { return plan(options); });
  if (!comparison) return tl::unexpected{comparison.error()};

  ProgressLine progress{options.runs};
  const auto end =
      app::sweep(*comparison, {.save_folder = options.save,
                               .timeout = options.timeout,
                               .log_children = options.log_children,
                               .to_json =
                                   [&](const auto& profile) {
                                     return output::profile_json(profile, {.with_arguments = options.with_arguments});
                                   },
                               .on_progress = [&](const auto& now) { progress.show(now); }});
  progress.clear();
  if (!end) return tl::unexpected{end.error()};

  const app::SweepEnd& ended = *end;
  const int swept = ended.error ? status_of(tl::unexpected{*ended.error}) : done;
  const auto written = outputs->write({output::comparison_text(*comparison),
                                       output::comparison_json(*comparison, options.with_arguments),
                                       output::comparison_markdown(*comparison, options.with_arguments),
                                       output::comparison_html(*comparison, options.with_arguments)});
  const int status = std::max(swept, status_of(written));
  if (!outputs->prints_text()) std::ignore = app::write_text(STDERR_FILENO, output::failures_text(*comparison));
  if (ended.signal == SIGINT) app::die_of_ctrl_c();
  if (ended.signal) return 128 + *ended.signal;
  if (std::ranges::all_of(comparison->configurations, [](const auto& each) { return each.failure.has_value(); }))
    return failure("every configuration failed");
  return status;
}

}  // namespace

int execute(const CompareOptions& options) {
  const auto status = compare(options);
  return status ? *status : status_of(tl::unexpected{status.error()});
}

}  // namespace gcmeter::cli
