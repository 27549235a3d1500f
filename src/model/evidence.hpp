#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include "model/profile.hpp"
#include "model/trends.hpp"

/// What is gathered for diagnosis alone. None of it is saved.
namespace gcmeter::model {

/// A part of a stop. These are finer than `Work`, since one row of the account may have several causes.
enum class Part : std::uint8_t {
  reaching,
  starved,      ///< Waiting for a CPU that other work had, or for something that the input cannot name.
  throttled,    ///< Waiting because of a CPU limit.
  page_faults,  ///< Waiting, in a pause whose CPU time went mostly to the kernel.
  logging,
  kernel,
  idle_workers,
  roots,
  remembered_sets,
  copying,
  marking,
  compacting,
  references,
  class_unloading,
  strings,
  other_work,  ///< The collector was running, in phases that are not recorded.
  operation,   ///< The work of a safepoint that is not for GC.
  unknown,
};

/// What one part cost over a whole run.
struct Charge {
  WallTime total{};
  WallTime excess{};       ///< Beyond what is ordinary in any stop.
  std::int64_t stops = 0;  ///< Those that have such an excess.
  /// The longest stop of which it is the largest part, or its own longest excess if that is more.
  WallTime longest{};

  Charge operator+(const Charge& other) const {
    return {total + other.total, excess + other.excess, stops + other.stops, std::max(longest, other.longest)};
  }
};

/// The stops that have been charged so far.
struct Account {
  Each<Reason> by_reason{};
  Each<Part, Charge> by_part{};
  /// The waiting in stops, by their reason. Its excess is the lost time of the stops in which hardly any work was done.
  Each<Reason, Charge> waiting{};
  /// The stops that were not for GC, by their operation. The name is empty where the input has none.
  std::map<std::string, Trends::Count, std::less<>> operations{};
  Trends::Count long_stops{};  ///< Those that are long enough to be a finding, whatever their reason.
};

struct Evidence {
  /// Until the run is finished, it lacks the run's worst stops. Samples may yet show more of where their time went.
  Account account{};
  Trends trends{};
  Activity activity{};
  bool has_its_start = false;  ///< The figures begin with the start of the process.
};

/// A run that has not been diagnosed yet.
struct MeasuredRun : Run {
  Evidence evidence{};
};

}  // namespace gcmeter::model
