#pragma once

#include <functional>
#include <optional>
#include <string>

#include "app/watch/schedule.hpp"
#include "model/comparison.hpp"
#include "model/load.hpp"

namespace gcmeter::app {

struct SweepProgress {
  std::int64_t done = 0;
  std::int64_t total = 0;  ///< It falls when a configuration fails.
  std::int64_t round = 0;  ///< From 1, and below that in the warm-up.
  const model::Configuration* running = nullptr;
  std::optional<Span> left{};
};

struct SweepOptions {
  std::optional<std::string> save_folder{};
  std::optional<Span> timeout{};
  bool log_children = false;
  std::optional<model::LoadPlan> load{};
  std::function<std::string(const model::Profile&)> to_json{};
  std::function<void(const SweepProgress&)> on_progress{};
};

struct SweepEnd {
  std::optional<int> signal{};
  std::optional<std::string> error{};
};

/// Runs the configurations in shuffled rounds, and concludes from the runs that finished, however it ends. It throws
/// `InputError` only before the first.
SweepEnd sweep(model::Comparison& comparison, const SweepOptions& options);

}  // namespace gcmeter::app
