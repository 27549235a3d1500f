#include <unistd.h>

#include <algorithm>

#include "app/compare/sweep.hpp"
#include "app/launch/signals.hpp"
#include "cli/command_template.hpp"
#include "cli/commands.hpp"
#include "cli/outputs.hpp"
#include "cli/status_line.hpp"
#include "output/export/json.hpp"

namespace gcmeter::cli {
namespace {

constexpr std::size_t most_configurations = 500;

/// Every way to give each parameter one of its values. Empty if there are too many.
std::vector<model::Parameters> combinations(const CompareOptions& options) {
  std::vector<model::Parameters> all(1);
  for (const auto& [name, list] : options.lists) {
    if (name.empty() || name.find_first_of("{}=, ") != std::string::npos)
      throw InputError{"-L takes a NAME and then its values, as in: -L gc Serial,G1"};
    if (std::ranges::count(options.lists, name, &model::Parameters::value_type::first) > 1)
      throw InputError{"-L {} is given twice", name};
    const std::vector<std::string> values = split_values(list);
    if (all.size() * values.size() * options.commands.size() > most_configurations) return {};
    std::vector<model::Parameters> longer;
    for (const model::Parameters& earlier : all) {
      for (const std::string& value : values) longer.emplace_back(earlier).emplace_back(name, value);
    }
    all = std::move(longer);
  }
  return all;
}

model::Comparison plan(const CompareOptions& options) {
  const auto all = combinations(options);
  if (all.empty() || options.commands.size() > most_configurations)
    throw InputError{"more than {} configurations, the limit", most_configurations};
  model::Comparison comparison{.runs = options.runs, .warmup = options.warmup};
  for (std::size_t i = 0; i < options.commands.size(); ++i) {
    const bool is_named = i < options.names.size();
    const auto& command = comparison.commands.emplace_back(
        model::Comparison::Command{is_named ? options.names[i] : fmt::format("#{}", i + 1), options.commands[i]});
    for (const model::Parameters& parameters : all) {
      auto words = or_throw(command_words(command.text, parameters));
      std::vector<std::string> label;
      if (is_named || options.commands.size() > 1 || parameters.empty()) label.push_back(command.label);
      for (const auto& [name, value] : parameters) label.push_back(fmt::format("{}={}", name, value));
      comparison.configurations.push_back(
          {fmt::format("{}", fmt::join(label, " ")), i, parameters, std::move(words), is_named ? command.label : ""});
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
void show_progress(StatusLine& line, const app::SweepProgress& now, std::int64_t rounds) {
  std::string text = now.round < 1 ? "Warming up" : fmt::format("Round {} of {}", now.round, rounds);
  if (now.left) text += ", " + time_left(*now.left);
  if (line.is_terminal()) {
    const std::string bar(static_cast<std::size_t>(20 * now.done / now.total), '#');
    text = fmt::format("[{:<20}] {}/{}  {}  {}", bar, now.done, now.total, text, now.running->label);
  }
  line.show(now.round, text);
}

}  // namespace

int execute(const CompareOptions& options) {
  Outputs outputs{Outputs::For::documents, options.outputs};
  model::Comparison comparison = plan(options);
  const bool with_arguments = options.outputs.with_arguments;

  StatusLine line;
  const auto to_json = [=](const model::Profile& profile) {
    return output::profile_json(profile, {.with_arguments = with_arguments});
  };
  const auto on_progress = [&](const app::SweepProgress& now) { show_progress(line, now, options.runs); };
  const auto end =
      app::sweep(comparison, {options.save, options.timeout, options.log_children, options.load, to_json, on_progress});
  line.clear();

  if (end.error) complain(*end.error);
  const int status = status_of(outputs.write(output::documents_of(comparison, with_arguments)));
  if (options.outputs.use_standard_output())
    std::ignore = app::write_text(STDERR_FILENO, output::failures_text(comparison));
  if (end.signal == SIGINT) app::die_of_ctrl_c();
  if (end.signal) return 128 + *end.signal;
  if (std::ranges::all_of(comparison.configurations, [](const auto& each) { return each.failure.has_value(); }))
    throw InputError{"every configuration failed"};
  return end.error ? int{unusable} : status;
}

}  // namespace gcmeter::cli
