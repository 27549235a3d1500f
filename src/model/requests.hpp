#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/timeline.hpp"

/// What a profile says of the requests that an application served.
namespace gcmeter::model {

struct Latency {
  WallTime p50{};
  WallTime p99{};
  WallTime p999{};
  WallTime max{};
  std::vector<PauseBin> histogram{};

  static void fields(auto& field) {
    field(&Latency::p50, {"p50_ns"});
    field(&Latency::p99, {"p99_ns"});
    field(&Latency::p999, {"p999_ns"});
    field(&Latency::max, {"max_ns"});
    field(&Latency::histogram, {"histogram", "How many requests took from from_ns to less than to_ns."});
  }
};

/// Whether the stops of the runtime are the cause of the slowest requests.
enum class Blame : std::uint8_t { gc, partly, not_gc, unknown };

struct Requests {
  Blame blame = Blame::unknown;
  std::string text{};
  std::int64_t count = 0;
  Latency latency{};
  std::optional<Latency> without_stops{};
  std::optional<double> slowest_met_share{};
  std::optional<WallTime> clock_offset{};
  std::vector<std::string> notes{};

  static void fields(auto& field) {
    field(&Requests::blame, {"blame", "It is gc if p99 would at least halve without stops, and partly from a fifth."});
    field(&Requests::text, {"text", "The answer, in whole sentences whose wording may change."});
    field(&Requests::count, {"count", "Once the files are aligned, only those in the time that the runs cover."});
    field(&Requests::latency, {"latency"});
    field(&Requests::without_stops, {"without_stops", "An estimate. It is null where the files cannot be aligned."});
    field(&Requests::slowest_met_share,
          {"slowest_met_share", "Of the slowest 1%: those that met a stop, the queue behind one, or a stall."});
    field(&Requests::clock_offset,
          {"clock_offset_ns", Range::difference,
           "What was added to the times of the requests. It is null unless both files have dates and were aligned."});
    field(&Requests::notes, {"notes", "What was left out, and which way the estimate leans."});
  }
};

/// From `from` up to `to`, in nanoseconds on one clock.
struct Period {
  std::int64_t from = 0;
  std::int64_t to = 0;

  std::int64_t length() const { return to - from; }
};

/// Every time that a run held its application up. Each list is in order, and only stalls overlap each other.
struct StopTrack {
  bool has_dates = false;  ///< Its times then count from 1970, and otherwise from the start of the run's figures.
  std::vector<Period> stops{};
  /// The collector's work within those. On a busy host a safepoint is logged as longer than it held anything up, so
  /// these are the surer sign.
  std::vector<Period> pauses{};
  std::vector<Period> stalls{};
  std::vector<Period> covered{};  ///< The times in which no stop can have been missed.
};

}  // namespace gcmeter::model
