#pragma once

#include <cmath>
#include <cstdint>

#include "gcmeter/time.hpp"

namespace gcmeter::detail {

inline std::int64_t ns_of(TimePoint time) {
  return std::chrono::nanoseconds{time.time_since_epoch()}.count();
}

/// The clock of worker scopes.
class Ticks {
 public:
  /// Measuring the rate of the cycle counter takes about 2 ms.
  explicit Ticks(bool allow_cycle_counter);

  bool cycle_counter() const { return cycle_counter_; }
  std::int64_t to_ns(std::int64_t ticks) const {
    return static_cast<std::int64_t>(static_cast<double>(ticks) * ns_per_tick_);
  }
  /// Rounded so that `to_ns` gives the same time back.
  std::int64_t from_ns(std::int64_t ns) const {
    return std::llround(std::ceil(static_cast<double>(ns) / ns_per_tick_));
  }

 private:
  bool cycle_counter_ = false;
  double ns_per_tick_ = 1;
};

}  // namespace gcmeter::detail
