#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <span>
#include <string>

#include "model/group_rule.hpp"
#include "model/query.hpp"

namespace gcmeter::app {

/// With neither, the one window is the life of the process so far.
struct Windows {
  std::optional<std::chrono::nanoseconds> duration{};
  std::optional<std::chrono::nanoseconds> interval{};
  std::optional<std::string> log{};  ///< The JVM's GC log, to be read for each. It is looked for if this is empty.
  bool splits_memory = false;
};

/// Measures a running process, and hands over a profile for each window. It ends early, with the part of the window
/// that was measured, when the process ends or on SIGINT, SIGTERM or SIGHUP. It throws `InputError`.
void measure_process(int pid, const Windows& windows, std::span<const model::GroupRule> rules,
                     const model::Query& query, const std::function<void(const model::Profile&)>& on_profile);

}  // namespace gcmeter::app
