#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/collector.hpp"
#include "model/counters.hpp"
#include "model/observation.hpp"

namespace gcmeter::runtimes::hotspot {

/// How a JVM was started.
class JavaCommand {
 public:
  /// The counters, where there are any, also know the options that came from files.
  JavaCommand(const model::Identity& identity, const std::optional<model::Counters>& counters);

  /// The main class, jar, source file or executable. Never an argument of the application.
  const std::string& name() const { return name_; }

  /// The last setting of `-XX:+NAME` or `-XX:-NAME`.
  std::optional<bool> flag(std::string_view name) const;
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
