#pragma once

#include <cstdint>
#include <utility>

namespace gcmeter::sources::hotspot_log {

/// Tells an event that is in a log twice from two brief events that took equally long, which a busy JVM often has.
class Repeats {
 public:
  enum class Likeness : std::uint8_t {
    none,
    perhaps_by_chance,  ///< Both fit in one moment, and their figures are coarse.
    beyond_chance,
  };

  /// Call it for each event of one kind, with its likeness to the one before.
  bool is_repeat(Likeness likeness) {
    if (likeness == Likeness::beyond_chance || (likeness == Likeness::perhaps_by_chance && log_is_doubled_))
      return last_was_repeated_ = true;
    log_is_doubled_ = std::exchange(last_was_repeated_, false);
    return false;
  }

 private:
  bool last_was_repeated_ = true;  ///< Nothing speaks against a copy of the first event.
  bool log_is_doubled_ = false;
};

}  // namespace gcmeter::sources::hotspot_log
