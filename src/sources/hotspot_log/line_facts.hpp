#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "sources/hotspot_log/decorators.hpp"

namespace gcmeter::sources::hotspot_log {

/// What it takes to put a line in its place among others. It is small, since it is spooled with each.
struct LineFacts {
  static constexpr std::int64_t none = -1;
  /// From `row` on, in the order in which those of one collection are written.
  enum class Kind : std::uint8_t {
    other,
    banner,
    rotation,
    announcement,
    of_a_jvm,
    row,
    collection,
    cpu_times,
    safepoint
  };

  std::int64_t uptime = none;
  std::int64_t epoch = none;
  std::int64_t gc_id = none;
  std::int64_t duration = 0;  ///< Of a pause or a safepoint in a unified log.
  std::uint32_t words = 0;    ///< A hash of all but its decorators.
  std::uint32_t hint = 0;     ///< A hash of what may name its writer, or 0.
  Kind kind = Kind::other;
  std::uint8_t shape = 0;
  bool opens_a_collection = false;
  bool is_unique = false;  ///< Its figures are too many to come again by chance.

  bool has_time() const { return uptime != none || epoch != none; }
  /// The date less the uptime.
  std::optional<std::int64_t> jvm_start() const {
    return uptime != none && epoch != none ? std::optional{epoch - uptime} : std::nullopt;
  }
  /// How much later it is, on a clock that both have.
  std::optional<std::int64_t> since(const LineFacts& other) const {
    if (uptime != none && other.uptime != none) return uptime - other.uptime;
    return epoch != none && other.epoch != none ? std::optional{epoch - other.epoch} : std::nullopt;
  }
};

class LineSurvey {
 public:
  LineFacts facts_of(std::string_view line);

  /// Of the last line: its host and process, where its decorators name them.
  const std::string& writer() const { return writer_; }
  /// The text of its `hint`: a number that may be a pid, or words that some tool put before it.
  const std::string& hint() const { return hint_; }

 private:
  StampMemo memo_;
  std::string writer_;
  std::string hint_;
};

}  // namespace gcmeter::sources::hotspot_log
