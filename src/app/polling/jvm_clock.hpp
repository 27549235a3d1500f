#pragma once

#include <cstdint>
#include <optional>

#include "app/watch/schedule.hpp"
#include "model/counters.hpp"
#include "runtimes/hotspot/counters.hpp"

namespace gcmeter::app {

/// Nanoseconds from the start of a JVM, by our own steady clock.
class JvmClock {
 public:
  JvmClock(const std::optional<model::Counters>& counters, Instant process_start) : origin_{process_start} {
    const auto by_the_process = std::chrono::system_clock::now() - (Clock::now() - process_start);
    const auto by_the_jvm = counters ? runtimes::hotspot::started_at(*counters) : std::nullopt;
    // The JVM's own date is the same for every reader, but the clock may have been set since.
    const bool is_plausible = by_the_jvm && *by_the_jvm > by_the_process - std::chrono::seconds{1} &&
                              *by_the_jvm < std::chrono::system_clock::now();
    date_ = is_plausible ? *by_the_jvm : by_the_process;
    origin_ += date_ - by_the_process;
  }

  std::int64_t uptime(Instant at) const { return Span{at - origin_}.count(); }

  /// The date of uptime 0. It changes only when the system's clock is set, or the machine has slept.
  std::int64_t origin_epoch_ns() {
    const auto date = std::chrono::system_clock::now() - (Clock::now() - origin_);
    if (std::chrono::abs(date - date_) > std::chrono::seconds{1}) date_ = date;
    return Span{date_.time_since_epoch()}.count();
  }

 private:
  Instant origin_;
  std::chrono::system_clock::time_point date_;
};

}  // namespace gcmeter::app
