#pragma once

#include <array>
#include <optional>
#include <vector>

#include "model/collector.hpp"
#include "model/polled.hpp"
#include "runtimes/hotspot/counter_reading.hpp"

namespace gcmeter::runtimes::hotspot {

/// Between two readings, no more events of one kind are told apart. Their sums are kept.
inline constexpr std::int64_t most_between_readings = 4096;

/// A stretch of the reader's clock, which counts from about the start of the JVM.
struct Gap {
  std::int64_t from = 0;
  std::int64_t to = 0;
};

/// Turns the changes in a collector's counters into single pauses.
class PauseFinder {
 public:
  PauseFinder(std::optional<model::Collector> collector, const CounterReading& first)
      : collector_{collector}, last_{first}, before_{first} {}

  /// The pauses that ended since the last reading, in order. `gap` reaches from a moment at which none had to now.
  std::vector<model::polled::Pause> add(const CounterReading& now, Gap gap);
  /// The kind of the pause that is under way, with no times or sizes.
  std::optional<model::polled::Pause> under_way(const CounterReading& now) const;

 private:
  void find_in_slot(std::size_t slot, const CounterReading& now, Gap gap, std::vector<model::polled::Pause>& found);
  model::polled::Pause kind_of(std::size_t slot, const CounterReading& now) const;
  void add_sizes(std::vector<model::polled::Pause>& found, const CounterReading& now);

  std::optional<model::Collector> collector_;
  CounterReading last_;
  CounterReading before_;  ///< The latest reading of the heap before the next collection.
  std::array<std::string, 3> causes_seen_;
  std::int64_t lag_ = 0;  ///< How far the JVM's clock is behind the reader's.
  bool is_marked_ = false;
};

}  // namespace gcmeter::runtimes::hotspot
