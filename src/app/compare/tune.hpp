#pragma once

#include <functional>
#include <string>
#include <vector>

#include "model/tuning.hpp"

namespace gcmeter::app {

struct TuneHooks {
  std::function<std::string(const model::Profile&)> to_json{};
  std::function<void()> on_start{};
  /// As a trial starts, and about once a second in it.
  std::function<void(const model::TuneTrial& running, std::size_t number, WallTime left)> on_progress{};
};

/// It throws `InputError` for a command that fails as given, starts no JVM, or does not take options.
model::Tuning tune(std::vector<std::string> typed, const model::TuneRequest& request, const TuneHooks& hooks);

}  // namespace gcmeter::app
