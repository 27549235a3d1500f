#pragma once

#include <cstdint>
#include <optional>

namespace gcmeter::model {

/// The part of each run that a report covers. A stop belongs to it if they overlap.
struct Window {
  struct Edge {
    std::int64_t ns = 0;
    bool is_time_of_day = false;  ///< Then it counts from 1970, and otherwise from the start of the run.
  };

  std::optional<Edge> from{};
  std::optional<Edge> to{};

  bool is_all() const { return !from && !to; }
};

}  // namespace gcmeter::model
