#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/comparison.hpp"

/// What `diff` finds.
namespace gcmeter::model {

struct Change {
  /// A change in the load is neither better nor worse, but only lower or higher.
  enum class Verdict : std::uint8_t { unclear, better, worse, lower, higher };
  std::string_view metric{};
  std::string_view title{};
  Metric::Unit unit{};
  double before = 0;
  double after = 0;
  Estimate ratio{};
  double least = 0;  ///< The smallest change that gets a verdict, as a share.
  Verdict verdict = Verdict::unclear;
  bool follows_the_load = false;  ///< It only went along with the load, and is left out of the overall verdict.
  bool follows_the_host = false;  ///< It got no verdict, since waiting for a CPU may explain it.
};

struct Difference {
  struct Setting {
    std::string name{};
    std::string before{};
    std::string after{};
  };
  /// A row of the account of stopped time, or a phase of pauses, as a share of wall time.
  struct Cost {
    std::string name{};
    std::string title{};
    double before = 0;
    double after = 0;
    bool has_changed = false;
  };
  struct Side {
    std::vector<Run> runs{};  ///< With their timelines.
    WallTime warm_up{};       ///< What is left out of each.
    std::vector<Finding> findings{};
    std::optional<HeapContents> contents{};
    std::vector<std::string> files{};
    std::optional<Requests> requests{};
    bool ran_out_of_memory = false;
    std::optional<double> waiting_share{};  ///< Of its stopped time, for a CPU or a disk.
  };

  Side before{};
  Side after{};
  bool are_jobs = false;  ///< Each run did the same work, and counts as a whole.
  bool host_changed = false;
  std::vector<Setting> setup{};  ///< Only what changed.
  std::vector<Change> changes{};
  std::vector<Cost> phases{};     ///< Those that account for a change in pauses.
  std::vector<Cost> by_reason{};  ///< The largest change first. It is empty if the sides cannot be compared.
  std::vector<Cost> by_work{};
  std::vector<std::string> notes{};
  std::optional<HeapContents> contents{};  ///< Those of the second side, with their growth since the first.

  /// Null unless both sides have the metric.
  const Change* change_in(std::string_view metric) const {
    const auto found = std::ranges::find(changes, metric, &Change::metric);
    return found == changes.end() ? nullptr : &*found;
  }
};

}  // namespace gcmeter::model
