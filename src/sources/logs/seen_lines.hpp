#pragma once

#include <cstdlib>
#include <map>
#include <unordered_map>

#include "sources/logs/syntax.hpp"

namespace gcmeter::sources::logs {

/// Two outputs of one JVM may round their clocks differently. Times with no clock in common do not differ.
inline bool is_same_moment(LineTime a, LineTime b) {
  return std::abs(a.since(b).value_or(0)) <= millisecond;
}

/// Decides whether a line of a run has been read already: from an overlapping file, from a second output of the JVM, or
/// from a shipper that sent it twice. A copy has the same message at the same moment. A JVM does repeat some rows
/// within a moment, so such a row is kept as often as the one source that has it most often. Only recent lines are
/// remembered, so copies must come close together.
class SeenLines {
 public:
  /// `now` is the latest stamp of the line's source, and that source has every line `copies` times.
  bool is_copy(const Line& line, LineTime now, const void* source, std::int64_t copies) {
    // A log without stamps or ids cannot be merged in step with its copy, so more of it is remembered.
    if (recent_.size() >= (line.is_placed() ? 8192U : 1U << 20U)) older_ = std::exchange(recent_, {});
    const std::size_t hash = line.hash();
    if (auto known = older_.extract(hash)) recent_.insert(std::move(known));
    Message& message = recent_[hash];
    if (message.kept == 0 || !is_same_moment(now, message.time)) message = {.time = now};
    const std::int64_t written = line.is_unique ? 1 : 1 + (message.counts[source]++ / copies);
    return written <= std::exchange(message.kept, std::max(message.kept, written));
  }

 private:
  struct Message {
    LineTime time{};
    std::int64_t kept = 0;
    std::map<const void*, std::int64_t> counts{};  ///< By source.
  };

  std::unordered_map<std::size_t, Message> recent_;
  std::unordered_map<std::size_t, Message> older_;
};

}  // namespace gcmeter::sources::logs
