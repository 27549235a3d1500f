#pragma once

#include <algorithm>
#include <deque>
#include <optional>

#include "model/events.hpp"

namespace gcmeter::analysis {

/// Adds up the waits of application threads for memory, and the wall time that they cover between them.
class StallFigures {
 public:
  /// They come in the order of their ends. `part` is how much of the stall lies in the window.
  void add(std::optional<WallTime> end, WallTime duration, WallTime part) {
    stalls_.count = stalls_.count.value_or(0) + 1;
    stalls_.total += WorkerTime::from_ns(part.ns());
    stalls_.max = std::max(stalls_.max, std::optional{duration});
    if (!end) return;
    Stretch joined{*end - part, *end};
    WallTime& covered = stalls_.covered ? *stalls_.covered : stalls_.covered.emplace();
    for (; !recent_.empty() && recent_.back().to >= joined.from; recent_.pop_back()) {
      covered = covered - (recent_.back().to - recent_.back().from);
      joined = {std::min(joined.from, recent_.back().from), std::max(joined.to, recent_.back().to)};
    }
    covered += joined.to - joined.from;
    recent_.push_back(joined);
    if (recent_.size() > most_recent) recent_.pop_front();
  }
  /// Delays that are known only as a sum over threads.
  void add_pacing(WorkerTime delay) { pacing_ = pacing_.value_or(WorkerTime{}) + delay; }

  std::optional<model::Stalls> finish(const model::RunFacts& facts) const {
    if (!pacing_ && stalls_.count == 0 && !facts.would_show_stalls) return std::nullopt;
    model::Stalls all = pacing_ ? model::Stalls{.total = *pacing_} : stalls_;
    if (facts.lost_events) all.bound = model::Bound::lower;
    return all;
  }

 private:
  struct Stretch {
    WallTime from;
    WallTime to;
  };
  /// A long stall ends after the shorter ones that it overlaps. Those of one cycle are far fewer than this.
  static constexpr std::size_t most_recent = 256;

  model::Stalls stalls_{.count = 0};
  std::optional<WorkerTime> pacing_;
  std::deque<Stretch> recent_;
};

}  // namespace gcmeter::analysis
