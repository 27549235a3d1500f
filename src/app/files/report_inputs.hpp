#pragma once

#include <span>
#include <string>
#include <vector>

#include "analysis/merge/recorded_run.hpp"
#include "model/query.hpp"
#include "model/request_log.hpp"
#include "sources/input/inputs.hpp"

/// The steps of `report_files`. They throw `InputError`.
namespace gcmeter::app {

/// What a set of files holds, before the runs that several of them show are matched.
struct FileContents {
  struct Saved {
    std::string file;
    model::Profile profile;
  };

  std::vector<Saved> profiles{};
  std::vector<analysis::RecordedRun> runs{};     ///< Those of the profiles too.
  std::vector<model::HeapContents> snapshots{};  ///< Heap dumps and class histograms.
  std::vector<std::string> without_data{};
  model::Run rest{};  ///< What was taken out of runs that are kept in brief.
};

/// A folder stands for the files in it.
std::vector<std::string> files_at(std::span<const std::string> paths);

model::RequestLog read_requests(model::RequestFiles files);

/// There is at least one run or snapshot.
FileContents read_inputs(std::span<const sources::input::Input> inputs, const model::Query& query);

/// It reads the whole file. One that is refused holds none.
bool holds_gc_data(const sources::input::Input& file);

/// A profile that is alone stays as it was saved. Beside other files, it still gives its exit status and notes.
model::Profile combine(FileContents contents, std::span<const model::Budget> goals = {});

}  // namespace gcmeter::app
