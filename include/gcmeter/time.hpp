#pragma once

#include <chrono>
#include <compare>
#include <cstdint>

namespace gcmeter {

/// Integer nanoseconds of one kind of time. Different kinds do not mix without an explicit `ns()`.
template <class Tag>
class Duration {
 public:
  constexpr Duration() = default;
  constexpr explicit Duration(std::chrono::nanoseconds span) : ns_{span.count()} {}

  static constexpr Duration from_ns(std::int64_t ns) { return Duration{std::chrono::nanoseconds{ns}}; }

  constexpr std::int64_t ns() const { return ns_; }
  constexpr double seconds() const { return static_cast<double>(ns_) / 1e9; }

  constexpr Duration& operator+=(Duration other) { return *this = *this + other; }
  /// These stop at the ends of the range, about 292 years, instead of overflowing.
  friend constexpr Duration operator+(Duration a, Duration b) {
    return __builtin_add_overflow(a.ns_, b.ns_, &a.ns_) ? from_ns(b.ns_ > 0 ? INT64_MAX : INT64_MIN) : a;
  }
  friend constexpr Duration operator-(Duration a, Duration b) {
    return __builtin_sub_overflow(a.ns_, b.ns_, &a.ns_) ? from_ns(b.ns_ < 0 ? INT64_MAX : INT64_MIN) : a;
  }
  friend constexpr bool operator==(Duration, Duration) = default;
  friend constexpr std::strong_ordering operator<=>(Duration a, Duration b) { return a.ns_ <=> b.ns_; }

 private:
  std::int64_t ns_ = 0;
};

/// On CLOCK_MONOTONIC.
using TimePoint = std::chrono::steady_clock::time_point;

/// A stretch of time that the host measured itself. It is over, and does not end before it begins.
struct Interval {
  TimePoint began{};
  TimePoint ended{};
};

using WallTime = Duration<struct WallTag>;
using CpuTime = Duration<struct CpuTag>;
/// Wall time summed over threads. It can exceed the wall clock, and it is not CPU time.
using WorkerTime = Duration<struct WorkerTag>;

}  // namespace gcmeter
