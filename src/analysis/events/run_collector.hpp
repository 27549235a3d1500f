#pragma once

#include <memory>
#include <vector>

#include "analysis/events/run_builder.hpp"
#include "model/result.hpp"

namespace gcmeter::analysis {

inline constexpr std::size_t most_runs = 5'000;
inline constexpr std::size_t most_detailed_runs = 100;

/// Gives each run a builder, and keeps those that have ended. It must outlive the builders.
class RunCollector : public model::RunSinks {
 public:
  explicit RunCollector(RunBuilder::Setting setting = {}) : setting_{std::move(setting)} {}

  std::unique_ptr<model::EventSink> begin_run() override;

  /// From now on only `most_detailed_runs` keep their detail. The others can then not be matched with other files.
  void allow_abridging() { may_abridge_ = true; }
  /// The inner phases of those others, summed, and a note on them.
  const model::Run& rest() const { return rest_; }

  /// It may be moved while a log is read as it is written.
  model::Window& window() { return setting_.query.window; }

  /// Those that reach into the window.
  std::vector<RecordedRun> take_runs() { return std::move(runs_); }
  bool saw_a_run() const { return saw_a_run_; }

 private:
  void abridge_one();

  RunBuilder::Setting setting_;
  bool may_abridge_ = false;
  std::vector<std::size_t> detailed_;
  model::Run rest_;
  std::vector<RecordedRun> runs_;
  bool saw_a_run_ = false;
};

}  // namespace gcmeter::analysis
