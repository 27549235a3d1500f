#include "runtimes/hotspot/java_command.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <iterator>
#include <ranges>

#include "core/parse.hpp"
#include "runtimes/hotspot/counters.hpp"
#include "runtimes/hotspot/heap_counters.hpp"

namespace gcmeter::runtimes::hotspot {
namespace {

using enum model::Collector;

constexpr auto options_with_a_value = std::to_array<std::string_view>(
    {"-cp", "-classpath", "--class-path", "-p", "--module-path", "--upgrade-module-path", "--add-modules",
     "--limit-modules", "--add-exports", "--add-opens", "--add-reads", "--patch-module", "--enable-native-access",
     "--source", "-d", "--describe-module"});

constexpr auto gc_words = std::to_array<std::string_view>({"GC",
                                                           "G1",
                                                           "CMS",
                                                           "Shenandoah",
                                                           "Epsilon",
                                                           "Heap",
                                                           "RAM",
                                                           "NewSize",
                                                           "NewRatio",
                                                           "Survivor",
                                                           "Tenuring",
                                                           "Metaspace",
                                                           "TLAB",
                                                           "Dedup",
                                                           "PreTouch",
                                                           "LargePages",
                                                           "HugePages",
                                                           "NUMA",
                                                           "Compressed",
                                                           "CompactObject",
                                                           "ActiveProcessorCount",
                                                           "SoftRef",
                                                           "RefProc",
                                                           "AdaptiveSize",
                                                           "DirectMemory",
                                                           "CodeCacheSize",
                                                           "LoopSafepoints",
                                                           "LoopStripMining",
                                                           "UseBiasedLocking",
                                                           "UseContainerSupport"});

/// Nothing if the counters do not show whether the option is in effect.
std::optional<bool> is_in_effect(std::string_view option, const model::Counters& counters) {
  const auto collector = collector_of(counters);
  for (const auto& [name, selected] : collector_selectors) {
    if (collector && option.starts_with("-XX:+") && option.substr(5) == name)
      return collector == selected || (collector == cms && name == "UseParNewGC");
  }
  if (!option.starts_with("-Xmx")) return std::nullopt;
  const std::int64_t most = heap_of(counters, collector).max.value_or(0);
  const std::int64_t asked = core::to_bytes(option.substr(4)).value_or(0);
  if (most == 0 || asked == 0) return std::nullopt;
  // The JVM rounds a heap up to whole regions or pages.
  constexpr std::int64_t rounding = 32 << 20;
  return most >= asked - (asked / 8) && most <= asked + rounding;
}

/// HotSpot publishes its options joined by spaces, so the words of a value look like options. Those that are `known`
/// from the command line are taken whole. After a value of unknown length, the counters have the last word.
std::vector<std::string> split_published(std::string_view text, std::span<const std::string> known,
                                         const model::Counters& counters) {
  std::vector<std::string> options;
  bool after_value = false;
  bool value_has_words = false;
  while (!text.empty()) {
    const auto whole = std::ranges::find_if(known, [&](const std::string& option) {
      return text.starts_with(option) && (text.size() == option.size() || text[option.size()] == ' ');
    });
    const std::string_view word = text.substr(0, whole != known.end() ? whole->size() : text.find(' '));
    text.remove_prefix(std::min(text.size(), word.size() + 1));
    if (whole != known.end()) after_value = value_has_words = false;
    if (!after_value || is_in_effect(word, counters).value_or(!value_has_words)) options.emplace_back(word);
    const std::size_t equals = word.find('=');
    if (whole != known.end()) continue;
    if (equals != std::string_view::npos && (!word.starts_with("-X") || word.starts_with("-XX:On"))) {
      after_value = true;
      value_has_words = word.substr(equals + 1).starts_with("-X") || word.substr(equals + 1).starts_with("-D");
    }
    value_has_words |= after_value && !word.starts_with('-');
  }
  return options;
}

/// A process may rewrite its first argument into a title, which can hold all of its command line.
std::string program_name(const model::Identity& identity) {
  const std::string_view first = identity.arguments.front();
  const bool is_path = first.find_first_of(" \t\n:=@") == std::string_view::npos;
  return is_path ? std::string{core::base_name(first)} : identity.executable;
}

struct CommandLine {
  std::vector<std::string> options;
  std::optional<std::string> main;
};

/// java -Xmx1g -cp app.jar com.example.Main its-arguments
CommandLine parse_java(std::span<const std::string> arguments) {
  CommandLine line;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::string_view argument = arguments[i];
    // An argument file may name the main class, which would make the rest the application's.
    if (argument.starts_with('@')) break;
    if (argument.starts_with("--module=") || !argument.starts_with('-')) {
      line.main = core::base_name(argument.substr(argument.starts_with('-') ? argument.find('=') + 1 : 0));
      break;
    }
    if (std::ranges::count(options_with_a_value, argument) > 0) {
      ++i;
    } else {
      line.options.emplace_back(argument);
    }
  }
  return line;
}

/// javac -J-Xmx1g Main.java
CommandLine parse_tool(std::span<const std::string> arguments) {
  CommandLine line;
  for (const std::string& argument : arguments) {
    if (argument.starts_with("-J")) line.options.push_back(argument.substr(2));
  }
  return line;
}

bool is_size(std::string_view value) {
  if (!value.empty() && std::string_view{"kKmMgGtT"}.find(value.back()) != std::string_view::npos) {
    value.remove_suffix(1);
  }
  return !value.empty() && value.find_first_not_of("0123456789.") == std::string_view::npos;
}

}  // namespace

std::vector<std::string> split_options(std::string_view text) {
  std::vector<std::string> words;
  char quote = 0;
  bool in_word = false;
  for (const char c : text) {
    const bool parts_words = quote == 0 && std::isspace(static_cast<unsigned char>(c)) != 0;
    if (!parts_words && !in_word) words.emplace_back();
    in_word = !parts_words;
    if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
      quote = quote == 0 ? c : '\0';
    } else if (in_word) {
      words.back() += c;
    }
  }
  return words;
}

bool is_gc_option(std::string_view option) {
  if (option == "-Xlog:async" || option == trial_marker) return true;
  if (option.starts_with("-Xmx") || option.starts_with("-Xms") || option.starts_with("-Xmn")) {
    return is_size(option.substr(4));
  }
  if (!option.starts_with("-XX:")) return false;
  option.remove_prefix(4);
  const bool is_switch = option.starts_with('+') || option.starts_with('-');
  const std::size_t equals = option.find('=');
  const std::string_view name = is_switch ? option.substr(1) : option.substr(0, equals);
  const bool about_gc = name.starts_with('Z') || std::ranges::any_of(gc_words, [&](std::string_view word) {
                          return name.find(word) != std::string_view::npos;
                        });
  if (!about_gc || is_switch) return about_gc && equals == std::string_view::npos;
  return name == "ShenandoahGCMode" || name == "ShenandoahGCHeuristics" || is_size(option.substr(equals + 1));
}

std::optional<bool> last_switch(std::span<const std::string> options, std::string_view name) {
  for (const std::string_view option : std::views::reverse(options)) {
    if ((option.starts_with("-XX:+") || option.starts_with("-XX:-")) && option.substr(5) == name) {
      return option[4] == '+';
    }
  }
  return std::nullopt;
}

std::size_t end_of_options(std::span<const std::string> command) {
  for (std::size_t i = 1; i < command.size(); ++i) {
    const std::string_view word = command[i];
    if (word.starts_with('@') && i + 1 < command.size() && command[i + 1].starts_with('-')) continue;
    if (!word.starts_with('-') || word == "-jar" || word == "-m" || word == "--module" || word.starts_with("--module="))
      return i;
    if (std::ranges::count(options_with_a_value, word) > 0) ++i;
  }
  return command.size();
}

JavaCommand::JavaCommand(const model::Identity& identity, const std::optional<model::Counters>& counters) {
  CommandLine line;
  if (!identity.arguments.empty()) {
    name_ = program_name(identity);
    const auto rest = std::span{identity.arguments}.subspan(1);
    line = name_ == "java" ? parse_java(rest) : parse_tool(rest);
  }

  const std::string published_command = counters ? counters->text("sun.rt.javaCommand").value_or("") : "";
  std::string_view words = published_command;
  if (line.main) {
    name_ = *line.main;
  } else if (const std::string_view main = core::take_word(words); !main.empty()) {
    name_ = core::base_name(main);
  }

  options_ = split_options(identity.options_before);
  std::ranges::move(line.options, std::back_inserter(options_));
  std::ranges::move(split_options(identity.options_after), std::back_inserter(options_));

  const auto text = counters ? counters->text("java.rt.vmArgs") : std::nullopt;
  if (!counters || !text) return;
  // HotSpot cuts a published string to this length, and the options at the end are the ones that win.
  constexpr std::size_t published_limit = 1024;
  std::vector<std::string> published = split_published(*text, options_, *counters);
  if (text->size() >= published_limit) {
    if (!published.empty()) published.pop_back();
    std::ranges::move(options_, std::back_inserter(published));
  }
  options_ = std::move(published);
}

bool JavaCommand::has_option_starting(std::string_view prefix) const {
  return std::ranges::any_of(options_, [&](const std::string& option) { return option.starts_with(prefix); });
}

std::optional<model::Collector> JavaCommand::collector() const {
  for (const auto& [name, selected] : collector_selectors) {
    if (flag(name) == true) return selected;
  }
  return std::nullopt;
}

std::vector<std::string> JavaCommand::gc_options() const {
  std::vector<std::string> kept;
  for (const std::string& option : options_) {
    if (!is_gc_option(option)) continue;
    std::erase(kept, option);
    kept.push_back(option);
  }
  return kept;
}

}  // namespace gcmeter::runtimes::hotspot
