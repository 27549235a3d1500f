#pragma once

#include <span>
#include <string>
#include <vector>

#include "model/group_rule.hpp"
#include "model/profile.hpp"

namespace gcmeter::output {

/// One line for each interval of `gcmeter stat`, with a further column for each of the user's groups.
class IntervalLines {
 public:
  explicit IntervalLines(std::span<const model::GroupRule> rules);

  /// The first call also returns the header.
  std::string next(const model::Run& interval);

 private:
  std::vector<std::string> user_groups_;
  core::WallTime elapsed_;
  bool header_given_ = false;
};

}  // namespace gcmeter::output
