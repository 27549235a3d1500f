#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "model/collector.hpp"
#include "model/counters.hpp"
#include "model/observation.hpp"

namespace gcmeter::runtimes::hotspot {

/// The first for each collector is its usual one.
inline constexpr auto collector_selectors = std::to_array<std::pair<std::string_view, model::Collector>>({
    {"UseSerialGC", model::Collector::serial},
    {"UseConcMarkSweepGC", model::Collector::cms},
    {"UseParallelGC", model::Collector::parallel},
    {"UseParallelOldGC", model::Collector::parallel},
    {"UseParNewGC", model::Collector::parallel},
    {"UseG1GC", model::Collector::g1},
    {"UseZGC", model::Collector::zgc},
    {"UseShenandoahGC", model::Collector::shenandoah},
    {"UseEpsilonGC", model::Collector::epsilon},
});

constexpr std::string_view selector_of(model::Collector collector) {
  for (const auto& [name, selected] : collector_selectors) {
    if (selected == collector) return name;
  }
  return "";
}

/// A property that nothing reads. `tune` finds the JVMs that got its options by it, so it counts as a GC option.
inline constexpr std::string_view trial_marker = "-Dgcmeter.trial";

/// Whether it is about the heap or the collector, and its value cannot be a secret.
bool is_gc_option(std::string_view option);

/// The last setting of `-XX:+NAME` or `-XX:-NAME`.
std::optional<bool> last_switch(std::span<const std::string> options, std::string_view name);

/// Where options go in a command that starts with `java`, so that they come after its own.
std::size_t end_of_options(std::span<const std::string> command);

/// As the JVM splits JAVA_TOOL_OPTIONS: at white space outside quotes.
std::vector<std::string> split_options(std::string_view text);

/// How a JVM was started.
class JavaCommand {
 public:
  /// The counters, where there are any, also know the options that came from files.
  JavaCommand(const model::Identity& identity, const std::optional<model::Counters>& counters);

  /// The main class, jar, source file or executable. Never an argument of the application.
  const std::string& name() const { return name_; }

  std::optional<bool> flag(std::string_view name) const { return last_switch(options_, name); }
  bool has_option_starting(std::string_view prefix) const;

  /// The collector that an option selects.
  std::optional<model::Collector> collector() const;

  /// Heap and collector options whose values are switches, numbers or mode names, and so cannot be secrets.
  std::vector<std::string> gc_options() const;

 private:
  std::string name_;
  std::vector<std::string> options_;
};

}  // namespace gcmeter::runtimes::hotspot
