#pragma once

#include <memory>
#include <vector>

#include "analysis/events/run_builder.hpp"
#include "model/result.hpp"

namespace gcmeter::analysis {

inline constexpr std::size_t most_runs = 5'000;

/// Gives each run a builder, and keeps those that have ended. It must outlive the builders.
class RunCollector : public model::RunSinks {
 public:
  explicit RunCollector(const RunBuilder::Setting& setting = {}) : setting_{setting} {}

  std::unique_ptr<model::EventSink> begin_run() override {
    return std::make_unique<RunBuilder>(setting_, [this](std::optional<RecordedRun> run) {
      saw_a_run_ = true;
      if (run && runs_.size() == most_runs) throw InputError{"more than {} runs of a JVM, the limit", most_runs};
      if (run) runs_.push_back(std::move(*run));
    });
  }

  /// It may be moved while a log is read as it is written.
  model::Window& window() { return setting_.query.window; }

  /// Those that reach into the window.
  std::vector<RecordedRun> take_runs() { return std::move(runs_); }
  bool saw_a_run() const { return saw_a_run_; }

 private:
  RunBuilder::Setting setting_;
  std::vector<RecordedRun> runs_;
  bool saw_a_run_ = false;
};

}  // namespace gcmeter::analysis
