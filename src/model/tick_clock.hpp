#pragma once

#include <cstdint>
#include <cstdlib>

/// How the ticks of a JVM's recording differ from its other clocks, if they are those of the CPU's cycle counter.
namespace gcmeter::model::tick_clock {

/// The JVM takes their rate from the name of the CPU, and one that is called 2.00 GHz may run at 1.995.
inline constexpr double largest_rate_error = 0.005;
/// They count from their first use, which is some way into the JVM's start.
inline constexpr std::int64_t largest_lag_ns = 10'000'000'000;

inline std::int64_t largest_drift_ns(std::int64_t elapsed_ns) {
  return static_cast<std::int64_t>(static_cast<double>(std::abs(elapsed_ns)) * largest_rate_error);
}

}  // namespace gcmeter::model::tick_clock
