#pragma once

#include <string>

namespace gcmeter::model {

/// A user's `--group NAME=GLOB` or `--gc-group NAME=GLOB`.
struct GroupRule {
  std::string name{};
  std::string glob{};
  bool gc = false;
};

}  // namespace gcmeter::model
