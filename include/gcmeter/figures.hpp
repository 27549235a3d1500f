#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "gcmeter/time.hpp"

/// Results, as plain data. What was not measured is an empty optional, never zero.
namespace gcmeter {

enum class PhaseId : std::uint32_t {};

/// Whether the application stands still during a phase.
enum class Kind : std::uint8_t { pause, concurrent };

/// One or more samples. A quantile is the value at rank ceil(p * count), to within 1%; the rest is exact.
template <class Time>
struct Summary {
  std::int64_t count = 0;
  Time total{};
  Time mean{};
  Time min{};
  Time p50{};
  Time p90{};
  Time p99{};
  Time p999{};
  Time max{};
};

struct WorkerFigures {
  WallTime time{};
  std::int64_t items = 0;
};

/// One part of one phase. A sample is one cycle, and covers the workers that took part in it.
struct PartFigures {
  std::string name{};
  Summary<WorkerTime> sum{};
  /// The time of the quickest, the average and the slowest worker, averaged over the samples.
  WallTime min{};
  WallTime mean{};
  WallTime max{};
  std::int64_t items = 0;  ///< For termination, attempts.
  /// By worker id, in the report of one cycle only. A worker that took no part is empty.
  std::vector<std::optional<WorkerFigures>> workers{};
};

/// One phase. A sample is all of its entries in one cycle, or one entry outside any cycle.
struct PhaseFigures {
  PhaseId id{};
  std::string name{};
  std::size_t depth = 0;  ///< Lists of phases are in tree order, so the parent is the last one that is less deep.
  Kind kind = Kind::concurrent;
  std::optional<Summary<WallTime>> net{};  ///< Empty if only its children or workers were timed.
  std::optional<WallTime> gross{};         ///< Total, with stopping and resuming the application.
  std::optional<WallTime> other{};         ///< What its children leave of the net total. Empty if they exceed it.
  std::optional<WorkerTime> workers{};     ///< The total of all its parts.
  std::optional<double> parallelism{};     ///< `workers` over the net total. It is not CPU use.
  std::vector<PartFigures> parts{};
};

/// The smallest share of any window of this length that was left to the application. Stalls do not count.
struct Utilisation {
  WallTime window{};
  double minimum = 1;
};

}  // namespace gcmeter
