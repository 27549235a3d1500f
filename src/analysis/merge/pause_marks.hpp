#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "model/events.hpp"

namespace gcmeter::analysis {

/// A few hundred of the pauses of a run, by which it is recognised in another log or recording.
class PauseMarks {
 public:
  struct Mark {
    std::int64_t gc_id;
    model::Stamp end;
    WallTime duration;
  };

  void add(const model::PauseEvent& pause);
  /// Whether both are of one run, if the pauses can tell. With `same_timer`, as for two logs, lengths must be equal.
  std::optional<bool> agree_with(const PauseMarks& other, bool same_timer) const;
  std::size_t size() const { return marks_.size(); }

 private:
  bool are_among(const std::vector<Mark>& unnumbered) const;

  std::vector<Mark> marks_;  ///< The first pause of every `step_`th collection, by id.
  std::int64_t step_ = 1;
  std::vector<Mark> unnumbered_;  ///< The first dated pauses of a log without ids, by date.
};

}  // namespace gcmeter::analysis
