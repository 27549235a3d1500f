#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/comparison.hpp"

/// What `diff` finds.
namespace gcmeter::model {

struct Change {
  /// The load is only lower or higher.
  enum class Verdict : std::uint8_t { unclear, better, worse, lower, higher };
  std::string_view metric{};
  std::string_view title{};
  Metric::Unit unit{};
  double before = 0;
  double after = 0;
  Estimate ratio{};
  double least = 0;  ///< The smallest change that gets a verdict, as a share.
  Verdict verdict = Verdict::unclear;

  /// -1 or 1 if the figure is shown to have fallen or risen, and otherwise 0.
  int direction() const {
    if (verdict == Verdict::unclear) return 0;
    return after < before ? -1 : 1;
  }
};

struct Difference {
  struct Setting {
    std::string name{};
    std::string before{};
    std::string after{};
  };
  /// Time in a phase of pauses, as a share of wall time.
  struct Phase {
    std::string name{};
    double before = 0;
    double after = 0;
  };
  /// A row of the account of stopped time, as a share of wall time.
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
  };

  Side before{};
  Side after{};
  std::vector<Setting> setup{};  ///< Only what changed.
  std::vector<Change> changes{};
  std::vector<Phase> phases{};    ///< Those that account for a change in pauses.
  std::vector<Cost> by_reason{};  ///< The largest change first. It is empty if the sides cannot be compared.
  std::vector<Cost> by_work{};
  std::vector<std::string> notes{};
};

}  // namespace gcmeter::model
