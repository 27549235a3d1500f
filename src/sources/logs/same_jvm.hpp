#pragma once

#include <vector>

#include "sources/logs/log_files.hpp"

namespace gcmeter::sources::logs {

/// Segments that cover the same time: they are copies, or one has the pauses and another the safepoints.
using Stretch = std::vector<const Segment*>;
/// All that one JVM wrote.
struct JvmLog {
  std::vector<Stretch> stretches{};  ///< In order of time.
  /// An earlier run of its stream has the very same collections. Only dates could prove that it is a copy.
  bool may_repeat_another = false;
};

/// Gives each segment to a JVM. It joins one whose log has the same events or the same start, or else one whose log it
/// continues. The JVMs are in the order of the input.
std::vector<JvmLog> group_by_jvm(LogFiles& files);

}  // namespace gcmeter::sources::logs
