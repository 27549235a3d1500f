#pragma once

#include <optional>
#include <vector>

#include "model/counters.hpp"
#include "model/stop.hpp"
#include "runtimes/hotspot/pause_finder.hpp"

namespace gcmeter::runtimes::hotspot {

/// Turns a series of readings of the counters into stops, each after its pauses.
class StopFinder {
 public:
  struct Rules {
    std::optional<model::Collector> collector{};
    bool counts_pauses = true;
    bool time_includes_reach = false;
  };
  /// Nothing for a JVM that is still starting, or whose counters are not understood.
  static std::optional<Rules> rules_for(const model::Counters& counters);

  /// The last safepoint of several between two readings may or may not be over.
  enum class Wait : std::uint8_t { none, possible, certain };

  /// An orderly exit begins a safepoint that is reached, has no pause and never ends. The counters show that it has not
  /// ended only if no other ended since the reading before.
  enum class LastSafepoint : std::uint8_t { of_an_exit, likely_of_an_exit, unclear, of_no_exit };

  StopFinder(Rules rules, const CounterReading& first, std::int64_t at = 0);

  /// Whether the safepoint counters, which are cheap to read, show that it is worth reading all the others.
  bool has_news(const CounterReading::Safepoints& now) const { return now != last_ || is_in_a_stop(); }
  void add(const CounterReading& now, Gap gap, std::vector<model::polled::Event>& events);

  bool is_in_a_stop() const { return last_.begun > closed_.begun; }
  /// For a JVM that has ended, which it did after the uptime `alive_at`.
  LastSafepoint last_safepoint(std::int64_t alive_at) const;
  /// The stop that was under way at the last reading, which is `now`, up to that time.
  model::polled::OpenStop open_stop(const CounterReading& now, std::int64_t at) const;
  std::int64_t open_since() const { return open_since_; }
  /// Whether the JVM was waiting for threads to reach a safepoint, at the last reading.
  Wait wait() const { return wait_; }
  const CounterReading::Safepoints& safepoints() const { return last_; }
  /// For the stop that is under way.
  void name_late_thread(model::LateThread thread) { late_ = std::move(thread); }

 private:
  std::int64_t count_stops(const CounterReading& now, std::int64_t pauses, Gap gap);
  void close_stops(const CounterReading& now, Gap gap, std::vector<model::polled::Event>& events);

  Rules rules_;
  PauseFinder pauses_;
  std::vector<model::polled::Pause> open_pauses_;  ///< Their safepoint is not over.
  CounterReading::Safepoints last_;
  CounterReading::Safepoints closed_;
  std::int64_t surplus_ = 0;  ///< Stops that were given before their end, and again at it.
  int readings_in_doubt_ = 0;
  bool is_in_a_pause_ = false;
  /// The start of the gap that had the last stops, if they were several and more than their pauses.
  std::optional<std::int64_t> stop_without_pause_after_;
  std::int64_t open_since_;
  Wait wait_ = Wait::none;
  std::optional<model::LateThread> late_;
};

}  // namespace gcmeter::runtimes::hotspot
