#pragma once

#include <cstdint>

namespace gcmeter::detail {

/// The clock of worker scopes.
class Ticks {
 public:
  /// Measuring the rate of the cycle counter takes about 2 ms.
  explicit Ticks(bool allow_cycle_counter);

  bool cycle_counter() const { return cycle_counter_; }
  std::int64_t to_ns(std::int64_t ticks) const {
    return static_cast<std::int64_t>(static_cast<double>(ticks) * ns_per_tick_);
  }

 private:
  bool cycle_counter_ = false;
  double ns_per_tick_ = 1;
};

}  // namespace gcmeter::detail
