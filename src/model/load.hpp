#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/time.hpp"

namespace gcmeter::model {

/// How to read one figure from what a load prints.
struct Measure {
  std::string name{};
  std::string pattern{};  ///< A regular expression for a line, whose first group is the number.
  bool is_time = false;
  std::optional<std::int64_t> unit_ns{};  ///< Of a time that is printed without one.
};

/// The load under which `tune` and `compare` measure a server.
struct LoadPlan {
  std::string command{};  ///< For the shell.
  std::vector<Measure> measures{};
  core::WallTime warm_up{};  ///< The load runs once before it counts, and again until so long has passed.
};

}  // namespace gcmeter::model
