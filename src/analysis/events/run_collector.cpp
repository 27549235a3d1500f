#include "analysis/events/run_collector.hpp"

#include <algorithm>
#include <utility>

#include "analysis/diagnose/conclude.hpp"

namespace gcmeter::analysis {
namespace {

const model::NoteKind runs_abridged_note{
    "runs_abridged",
    "The input has so many runs that most are kept in brief. Choose some with `--from`, `--to` or `--name`.",
    "Only the {detailed} runs with the longest stops keep their single stops, "
    "inner phases and timelines. The others keep "
    "their sums and findings, and all are in the totals."};

WallTime longest_stop(const model::Run& run) {
  return run.worst_stops.empty() ? WallTime{} : run.worst_stops.front().stopped;
}

}  // namespace

std::unique_ptr<model::EventSink> RunCollector::begin_run() {
  return std::make_unique<RunBuilder>(setting_, [this](std::optional<RecordedRun> run) {
    saw_a_run_ = true;
    if (!run) return;
    if (runs_.size() == most_runs) throw InputError{"more than {} runs of a JVM, the limit", most_runs};
    detailed_.push_back(runs_.size());
    runs_.push_back(std::move(*run));
    if (may_abridge_ && detailed_.size() > most_detailed_runs) abridge_one();
  });
}

void RunCollector::abridge_one() {
  const auto least =
      std::ranges::min_element(detailed_, {}, [this](std::size_t i) { return longest_stop(runs_[i].run); });
  RecordedRun& recorded = runs_[*least];
  detailed_.erase(least);
  recorded.run = {finished(std::move(recorded.run), setting_.query.goals)};
  model::Run& run = recorded.run;
  run.worst_stops = std::vector<model::Stop>{};
  run.timeline.reset();
  run.samples.tree = std::vector<model::AllocationFrame>{};
  recorded.marks = {};
  recorded.collection_marks = {};
  add_phases(rest_.phases, run.phases, 2);
  std::erase_if(run.phases, [](const model::Phase& phase) { return phase.path.size() > 1; });
  run.phases.shrink_to_fit();
  if (rest_.warnings.empty()) rest_.warnings = {runs_abridged_note({{"detailed", std::int64_t{most_detailed_runs}}})};
}

}  // namespace gcmeter::analysis
