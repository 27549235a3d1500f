#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "model/events.hpp"

namespace gcmeter::analysis {

/// The first pause of each of a bounded, evenly spread choice of collections. They identify a run.
class PauseMarks {
 public:
  void add(const model::PauseEvent& pause);
  /// Nothing if the two have no collection in common. Two logs read the same timer, and a recording another.
  std::optional<bool> agree_with(const PauseMarks& other, bool same_timer) const;

 private:
  struct Mark {
    std::int64_t gc_id;
    model::Stamp end;
    WallTime duration;
  };
  std::vector<Mark> marks_;  ///< By id.
  std::int64_t step_ = 1;
};

/// A run as one log, recording or other file shows it.
struct RecordedRun {
  model::Run run{};
  std::optional<std::int64_t> jvm_start{};  ///< In nanoseconds since 1970.
  bool has_its_start = false;
  PauseMarks marks{};
  bool from_log = false;
};

/// One for each run of a JVM, however many files show it, in order of start where that is known.
std::vector<model::Run> distinct_runs(std::vector<RecordedRun> recorded);

/// Gives a live measurement what its log knows. Where the log lacks the start, counters keep the count of pauses.
void add_log(model::Run& live, model::Run log, bool is_whole);

}  // namespace gcmeter::analysis
