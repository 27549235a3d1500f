#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <utility>

/// How often things are read. Costs are estimated from thread counts, not timed: on a busy host a timing mostly
/// measures being descheduled.
namespace gcmeter::app {

using Clock = std::chrono::steady_clock;
using Instant = Clock::time_point;
using Span = std::chrono::nanoseconds;

/// Reading more often gains nothing, since a running thread's clock advances with the scheduler's tick.
inline constexpr Span shortest_interval = std::chrono::milliseconds{4};
inline constexpr Span longest_interval = std::chrono::milliseconds{192};
/// The cause of a long stop is told from the samples around it, so those must be closer together.
inline constexpr Span interval_among_long_stops = longest_interval / 2;
/// For a process that may become or start a JVM. It is shorter than any JVM's life.
inline constexpr Span launcher_interval = std::chrono::milliseconds{16};

/// Between two readings of a JVM's counters, for its single stops.
inline constexpr Span stop_poll_interval = std::chrono::milliseconds{10};

/// A look at a launcher that is this late may have passed over the whole life of a JVM.
inline constexpr Span longest_safe_delay = std::chrono::milliseconds{20};

/// Between two looks at what a process maps. It grows with each.
inline constexpr Span first_identify_delay = std::chrono::milliseconds{1};

/// What a process does after the last sample is lost to its groups, so the interval stays a small part of its age.
/// Each divides the longest. Reading very many selected threads is kept to about 1% of a core.
constexpr Span sampling_interval(Span age, std::size_t selected_threads, bool has_only_short_stops) {
  using namespace std::chrono_literals;
  constexpr auto steps = std::to_array<std::pair<Span, Span>>(
      {{125ms, 8ms}, {625ms, 12ms}, {1250ms, 16ms}, {2500ms, 24ms}, {4s, 48ms}, {8s, 96ms}, {12s, longest_interval}});
  Span by_age = shortest_interval;
  for (const auto& [from_age, interval] : steps) {
    if (age >= from_age) by_age = interval;
  }
  if (!has_only_short_stops) by_age = std::min(by_age, interval_among_long_stops);
  return std::max(by_age, shortest_interval * static_cast<std::int64_t>(selected_threads / 32));
}

/// For work that opens a file for every thread. It backs off with age until it takes about 0.01% of a core.
constexpr Span survey_interval(Span age, std::size_t threads) {
  const Span per_thread = std::chrono::milliseconds{2} * static_cast<std::int64_t>(threads);
  return std::clamp(age / 2, per_thread, 50 * per_thread);
}

/// The next multiple of the interval, so that the processes of one command share their wake-ups.
constexpr Instant next_tick(Instant now, Span interval) {
  return now - now.time_since_epoch() % interval + interval;
}

}  // namespace gcmeter::app
