#include "runtimes/hotspot/flags.hpp"

#include <fmt/format.h>

#include "runtimes/hotspot/java_command.hpp"
#include "runtimes/hotspot/options.hpp"

namespace gcmeter::runtimes::hotspot {

bool add_setting(const model::Flag& flag, model::Settings& settings) {
  if (flag.name == "AlwaysPreTouch") settings.pre_touch = flag.value != 0;
  for (const auto& [name, setting] : setting_flags) {
    if (flag.name != name || flag.value <= 0 || flag.value >= std::int64_t{1} << 50) continue;
    settings.*setting = flag.value;
    return true;
  }
  return flag.name == "AlwaysPreTouch";
}

std::optional<std::string> option_for(const model::Flag& flag) {
  if (!flag.is_given) return std::nullopt;
  std::string option = flag.is_switch ? fmt::format("-XX:{}{}", flag.value != 0 ? '+' : '-', flag.name)
                                      : fmt::format("-XX:{}={}", flag.name, flag.value);
  return is_gc_option(option) ? std::optional{std::move(option)} : std::nullopt;
}

void add_flags(std::span<const model::Flag> flags, model::Run& run) {
  for (const model::Flag& flag : flags) {
    add_setting(flag, run.settings);
    // These follow from -Xloggc, which may be gcmeter's own.
    if (flag.name.starts_with("Print") || flag.name.find("GCLog") != std::string::npos) continue;
    // -Xms sets MinHeapSize too.
    const bool is_shown = flag.is_switch ? given_switch(run, flag.name) == (flag.value != 0)
                                         : given_number(run, flag.name) || flag.name == "MinHeapSize";
    if (const auto option = option_for(flag); option && !is_shown && run.subject.options)
      run.subject.options->push_back(*option);
  }
}

}  // namespace gcmeter::runtimes::hotspot
