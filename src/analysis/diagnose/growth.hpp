#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "model/timeline.hpp"

namespace gcmeter::analysis {

/// How the least use of a pool after collections went up, at the end of each fifth of a stretch of time.
struct Growth {
  static constexpr std::size_t fifths = 5;

  /// Up to `last`, when the pool held `last_bytes` with little garbage in it. Nothing if there are too few points.
  static std::optional<Growth> of(const std::vector<model::HeapPoint>& points, WallTime last, std::int64_t last_bytes) {
    if (points.size() < fifths) return std::nullopt;
    Growth growth{.fifth = WallTime::from_ns((last - points.front().at).ns() / std::int64_t{fifths})};
    if (growth.fifth <= WallTime{}) return std::nullopt;
    // What does not shrink was, at any time, at most the least that it has been since.
    const auto floor_from = [&points](WallTime from, std::int64_t ceiling) {
      for (const model::HeapPoint& point : points) {
        if (point.at >= from) ceiling = std::min(ceiling, point.after);
      }
      return ceiling;
    };
    growth.floors.back() = floor_from(last - WallTime::from_ns(growth.fifth.ns() / 2), last_bytes);
    WallTime at = points.front().at;
    for (std::size_t i = 0; i + 1 < fifths; ++i)
      growth.floors.at(i) = floor_from(at += growth.fifth, growth.floors.back());
    return growth;
  }

  std::int64_t bytes() const { return floors.back() - floors.front(); }
  WallTime span() const { return WallTime::from_ns(fifth.ns() * std::int64_t{fifths - 1}); }
  bool is_at_least(double factor) const {
    return static_cast<double>(floors.back()) >= factor * static_cast<double>(floors.front());
  }
  /// How many fifths pass before one in which it hardly rises. `fifths` if it always does.
  std::size_t rises() const {
    const auto is_flat = [this](std::int64_t a, std::int64_t b) { return b - a < std::max(bytes() / 20, a / 50); };
    return static_cast<std::size_t>(std::ranges::adjacent_find(floors, is_flat) - floors.begin());
  }

  WallTime fifth{};
  std::array<std::int64_t, fifths> floors{};
};

}  // namespace gcmeter::analysis
