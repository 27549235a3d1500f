#include "sources/polled/file_events.hpp"

#include <fmt/format.h>

#include "core/parse.hpp"
#include "model/vocabulary.hpp"
#include "runtimes/hotspot/flags.hpp"

namespace gcmeter::sources::polled {
namespace {

constexpr std::size_t longest_options = 4096;

template <class Enum>
std::string word_or_nothing(std::optional<Enum> value) {
  return value ? std::string{model::word_for(*value)} : "";
}

template <class Enum>
std::optional<Enum> value_or_nothing(const std::string& word) {
  return word.empty() ? std::nullopt : std::optional{model::value_for<Enum>(word)};
}

template <class Number>
std::optional<Number> if_positive(std::int64_t number) {
  return number > 0 && std::in_range<Number>(number) ? std::optional{static_cast<Number>(number)} : std::nullopt;
}

}  // namespace

Jvm Jvm::of(const model::Run& about) {
  const model::Subject& subject = about.subject;
  Jvm jvm{.pid = subject.pid.value_or(0),
          .name = subject.name.value_or(""),
          .version = subject.version.value_or(""),
          .collector = word_or_nothing(subject.collector),
          .generational = subject.generational.value_or(false),
          .cpus = about.cpus.value_or(0),
          .cpu_limit = about.quota ? std::llround(about.quota->cpus * 1000) : 0,
          .memory = about.settings.memory.value_or(0),
          .memory_limit = about.settings.memory_limit.value_or(0),
          .gc_cpu = word_or_nothing(about.cpu ? about.cpu->bound : std::nullopt),
          .pauses = about.pauses ? std::string{model::word_for(about.pauses->bound)} : "",
          .has_stops = about.safepoints.has_value()};
  for (const std::string& option : subject.options.value_or(std::vector<std::string>{})) {
    if (jvm.options.size() + option.size() < longest_options) jvm.options += option + ' ';
  }
  for (const auto& [flag, setting] : runtimes::hotspot::setting_flags) {
    if (const auto value = about.settings.*setting) jvm.settings += fmt::format("{}={} ", flag, *value);
  }
  return jvm;
}

model::Run Jvm::about() const {
  model::Run run{.subject = {.runtime = model::Runtime::hotspot,
                             .version = version.empty() ? std::nullopt : std::optional{version},
                             .collector = value_or_nothing<model::Collector>(collector),
                             .generational = collector.empty() ? std::nullopt : std::optional{generational},
                             .pid = if_positive<int>(pid),
                             .name = name.empty() ? std::nullopt : std::optional{name}},
                 .cpus = if_positive<int>(cpus),
                 .cpu = model::Cpu{.bound = value_or_nothing<model::Bound>(gc_cpu)}};
  std::vector<std::string>& given = run.subject.options.emplace();
  std::string_view words = std::string_view{options}.substr(0, longest_options);
  for (auto word = core::take_word(words); !word.empty(); word = core::take_word(words)) given.emplace_back(word);
  words = settings;
  for (auto word = core::take_word(words); !word.empty(); word = core::take_word(words)) {
    const std::size_t equals = word.find('=');
    runtimes::hotspot::add_setting(
        {std::string{word.substr(0, equals)}, core::to_integer(word.substr(equals + 1)).value_or(0)}, run.settings);
  }
  run.settings.memory = if_positive<std::int64_t>(memory);
  run.settings.memory_limit = if_positive<std::int64_t>(memory_limit);
  if (cpu_limit > 0) run.quota = {static_cast<double>(cpu_limit) / 1000};
  if (const auto bound = value_or_nothing<model::Bound>(pauses)) run.pauses = {.bound = *bound};
  if (has_stops) run.safepoints.emplace();
  return run;
}

}  // namespace gcmeter::sources::polled
