#include "app/launch/marked_command.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/parse.hpp"
#include "runtimes/hotspot/java_command.hpp"

namespace gcmeter::app {
namespace {

bool is_assignment(std::string_view word) {
  const std::size_t equals = word.find('=');
  return equals != std::string_view::npos && equals > 0 &&
         std::ranges::all_of(word.substr(0, equals), [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; });
}

/// In a shell's script, the options that follow "NAME=" have to stay one word.
void quote_assigned_marks(std::string& script) {
  const std::string assigned = fmt::format("={}", options_mark);
  for (std::size_t at = script.find(assigned); at != std::string::npos; at = script.find(assigned, at + 1)) {
    const std::string_view before = std::string_view{script}.substr(0, at);
    if (std::ranges::count(before, '"') % 2 == 0 && std::ranges::count(before, '\'') % 2 == 0)
      script.replace(at, assigned.size(), fmt::format("=\"{}\"", options_mark));
  }
}

}  // namespace

bool has_mark(std::span<const std::string> command) {
  return std::ranges::any_of(command,
                             [](const std::string& word) { return word.find(options_mark) != std::string::npos; });
}

std::vector<std::string> with_options(std::span<const std::string> command, std::vector<std::string> options,
                                      bool keeps_mark) {
  if (keeps_mark) options.emplace_back(options_mark);
  const std::string joined = fmt::format("{}", fmt::join(options, " "));
  std::vector<std::string> words;
  for (std::string word : command) {
    if (word == options_mark || word == fmt::format("-J{}", options_mark)) {
      for (const std::string& option : options)
        words.push_back(word.substr(0, word.size() - options_mark.size()) + option);
      continue;
    }
    for (std::size_t at = word.find(options_mark); at != std::string::npos;
         at = word.find(options_mark, at + joined.size()))
      word.replace(at, options_mark.size(), joined);
    words.push_back(std::move(word));
  }
  return words;
}

std::vector<std::string> marked(std::vector<std::string> typed) {
  constexpr auto tools = std::to_array<std::string_view>({"javac", "javadoc", "jar", "jdeps", "jlink"});
  if (typed.size() == 1 && typed[0].find(' ') != std::string::npos && has_mark(typed))
    typed = {"/bin/sh", "-c", typed[0]};
  if (typed.size() > 2 && typed[0].ends_with("sh") && typed[1] == "-c") quote_assigned_marks(typed[2]);
  const auto program = std::ranges::find_if_not(typed, is_assignment);
  if (!has_mark(typed) && program != typed.end()) {
    const std::string_view name = core::base_name(*program);
    if (name == "java") {
      typed.emplace(program + static_cast<std::ptrdiff_t>(runtimes::hotspot::end_of_options({program, typed.end()})),
                    options_mark);
    } else if (std::ranges::count(tools, name) > 0) {
      const auto last = std::find_if(typed.rbegin(), std::reverse_iterator{program + 1},
                                     [](const std::string& word) { return word.starts_with("-J"); });
      typed.insert(last.base(), fmt::format("-J{}", options_mark));
    }
  }
  if (is_assignment(typed.front())) typed.insert(typed.begin(), "env");
  return typed;
}

}  // namespace gcmeter::app
