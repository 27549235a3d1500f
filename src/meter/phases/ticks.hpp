#pragma once

#include <cmath>
#include <cstdint>
#include <fstream>
#include <string>
#include <thread>

#include "gcmeter/detail/worker_table.hpp"
#include "gcmeter/time.hpp"

namespace gcmeter::detail {

inline std::int64_t ns_of(TimePoint time) {
  return std::chrono::nanoseconds{time.time_since_epoch()}.count();
}

/// The clock of worker scopes.
class Ticks {
 public:
  /// Measuring the rate of the cycle counter takes about 2 ms.
  explicit Ticks(bool allow_cycle_counter) {
    if (!allow_cycle_counter || !kernel_trusts_cycle_counter()) return;
    const BothClocks first = read_both();
    std::this_thread::sleep_for(std::chrono::milliseconds{2});
    const BothClocks last = read_both();
    if (last.ticks <= first.ticks || last.ns <= first.ns) return;
    cycle_counter_ = true;
    ns_per_tick_ = static_cast<double>(last.ns - first.ns) / static_cast<double>(last.ticks - first.ticks);
  }

  bool cycle_counter() const { return cycle_counter_; }
  std::int64_t to_ns(std::int64_t ticks) const {
    return static_cast<std::int64_t>(static_cast<double>(ticks) * ns_per_tick_);
  }
  /// Rounded so that `to_ns` gives the same time back.
  std::int64_t from_ns(std::int64_t ns) const {
    return std::llround(std::ceil(static_cast<double>(ns) / ns_per_tick_));
  }

 private:
  /// The kernel keeps time by the counter only while it finds it steady, and in step on all cores.
  static bool kernel_trusts_cycle_counter() {
    std::string source;
    std::ifstream{"/sys/devices/system/clocksource/clocksource0/current_clocksource"} >> source;
    return source == "tsc";
  }

  struct BothClocks {
    std::uint64_t ticks = 0;
    std::int64_t ns = 0;
  };

  /// The tightest of several tries, since any one may be interrupted.
  static BothClocks read_both() {
    BothClocks best;
    std::uint64_t tightest = UINT64_MAX;
    for (int i = 0; i < 16; ++i) {
      const std::uint64_t before = read_ticks(true);
      const std::int64_t ns = monotonic_ns();
      const std::uint64_t distance = read_ticks(true) - before;
      if (distance >= tightest) continue;
      tightest = distance;
      best = {before + (distance / 2), ns};
    }
    return best;
  }

  bool cycle_counter_ = false;
  double ns_per_tick_ = 1;
};

}  // namespace gcmeter::detail
