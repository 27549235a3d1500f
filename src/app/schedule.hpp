#pragma once

#include <algorithm>
#include <bit>
#include <chrono>
#include <cstddef>
#include <cstdint>

/// How often things are read. Costs are estimated from thread counts, not timed: on a busy host a timing mostly
/// measures being descheduled.
namespace gcmeter::app {

using Clock = std::chrono::steady_clock;
using Instant = Clock::time_point;
using Span = std::chrono::nanoseconds;

/// Reading more often gains nothing, since a running thread's clock advances with the scheduler's tick.
inline constexpr Span shortest_interval = std::chrono::milliseconds{4};
inline constexpr Span longest_interval = std::chrono::milliseconds{96};
/// For a process that may become or start a JVM. It is shorter than any JVM's life.
inline constexpr Span launcher_interval = std::chrono::milliseconds{16};

/// What a process does after the last sample is lost to its groups, so the interval is a fixed small part of its age.
/// It also keeps the reading of very many selected threads to about 1% of a core.
constexpr Span sampling_interval(Span age, std::size_t selected_threads) {
  const auto steps = static_cast<std::uint64_t>(std::max<std::int64_t>(1, age / 256 / shortest_interval));
  const Span by_age = std::min(shortest_interval * static_cast<std::int64_t>(std::bit_floor(steps)), longest_interval);
  const Span by_size = shortest_interval * static_cast<std::int64_t>(selected_threads / 32);
  return std::max(by_age, by_size);
}

/// For work that opens a file for every thread. It backs off with age until it takes about 0.02% of a core.
constexpr Span survey_interval(Span age, std::size_t threads) {
  const Span per_thread = std::chrono::milliseconds{2} * static_cast<std::int64_t>(threads);
  return std::clamp(age / 4, per_thread, 25 * per_thread);
}

/// The next multiple of the interval, so that the processes of one command share their wake-ups.
constexpr Instant next_tick(Instant now, Span interval) {
  return now - now.time_since_epoch() % interval + interval;
}

}  // namespace gcmeter::app
