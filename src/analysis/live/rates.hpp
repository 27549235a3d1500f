#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "model/host.hpp"

namespace gcmeter::analysis {

/// Turns the totals of one refresh after another into rates.
class Rates {
 public:
  /// A process that was not there last time is taken from its start if that came since, and is otherwise unknown.
  std::vector<model::Load> next(const model::Host& host, WallTime elapsed);

 private:
  struct Before {
    model::LiveProcess totals;
    std::vector<double> recent_gc_cpu;
  };

  std::map<std::int64_t, Before> by_serial_;
};

}  // namespace gcmeter::analysis
