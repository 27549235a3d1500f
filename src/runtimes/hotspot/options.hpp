#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/profile.hpp"
#include "model/sizes.hpp"

/// The options that a JVM was given, and new ones that override them.
namespace gcmeter::runtimes::hotspot {

using model::mebibyte;
using model::rounded_down;
using model::rounded_up;
using Options = std::vector<std::string>;

/// The last setting of a switch. Nothing if it was not given, or the options are unknown.
std::optional<bool> given_switch(const model::Run& run, std::string_view name);
/// The same for a number or a size. -Xmx, -Xms and -Xmn count as the flags that they set.
std::optional<std::int64_t> given_number(const model::Run& run, std::string_view name);

/// As in "-Xmx448m" or "-XX:MetaspaceSize=1g".
std::string size_option(std::string_view prefix, std::int64_t bytes);

/// Fixes the heap at this size, and restates whatever would conflict with that. `young` is to be set only if given.
Options fixed_heap(const model::Run& run, std::int64_t bytes, std::optional<std::int64_t> young = {});

/// Turns the run's collector off and another on.
Options other_collector(const model::Run& run, model::Collector collector);

}  // namespace gcmeter::runtimes::hotspot
