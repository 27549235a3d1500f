#pragma once

#include <cstdint>
#include <optional>

#include "model/figures.hpp"
#include "model/polled.hpp"

namespace gcmeter::runtimes::hotspot {

/// Finds the signs of an OutOfMemoryError in polled events.
///
/// Before it throws that error, HotSpot tries a last resort: a second full collection in the same safepoint, which also
/// clears soft references. Polling often cannot see what that collection freed. So it goes by what the two left
/// together, and by whether the JVM outlived them.
class LastResort {
 public:
  void add(const model::polled::Pause& pause);
  void add(const model::polled::Stop& stop);
  void add_end(model::Ending ending, std::int64_t uptime);

  /// The strongest sign, or the first of several that are as strong. Its time is an uptime.
  const std::optional<model::OutOfMemory>& sign() const { return sign_; }

 private:
  /// The collections of one safepoint, or of several that were found by one reading.
  struct Attempt {
    int fulls_for_the_heap = 0;
    bool is_for_metaspace = false;
    bool has_sizes = false;
    bool freed_little = false;
    bool left_it_full = false;
    std::int64_t end = 0;
  };

  void note(model::MemoryArea area, model::OutOfMemory::Evidence evidence);

  Attempt open_;
  Attempt last_;
  std::optional<model::OutOfMemory> sign_;
};

}  // namespace gcmeter::runtimes::hotspot
