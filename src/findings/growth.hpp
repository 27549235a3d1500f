#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "model/timeline.hpp"

namespace gcmeter::findings {

/// An application that starts loads classes and data for less time.
inline constexpr WallTime past_any_start{std::chrono::minutes{10}};

/// How the least use of a pool after collections went up, at the end of each fifth of a stretch of time.
struct Growth {
  static constexpr std::size_t fifths = 5;

  /// What does not shrink was, at any time, at most the least that it has been since.
  static std::int64_t floor_from(const std::vector<model::HeapPoint>& points, WallTime from, std::int64_t ceiling) {
    for (const model::HeapPoint& point : points) {
      if (point.at >= from) ceiling = std::min(ceiling, point.after);
    }
    return ceiling;
  }

  /// Up to `last`, when the pool held `last_bytes` with little garbage in it. Nothing if there are too few points.
  static std::optional<Growth> of(const std::vector<model::HeapPoint>& points, WallTime last, std::int64_t last_bytes) {
    if (points.size() < fifths) return std::nullopt;
    Growth growth{.start = points.front().at,
                  .fifth = WallTime::from_ns((last - points.front().at).ns() / std::int64_t{fifths})};
    if (growth.fifth <= WallTime{}) return std::nullopt;
    const WallTime last_tenth = last - WallTime::from_ns(growth.fifth.ns() / 2);
    growth.floors.back() = floor_from(points, last_tenth, last_bytes);
    const auto its_first = std::ranges::lower_bound(points, last_tenth, {}, &model::HeapPoint::at);
    const WallTime apart_from_the_last =
        (its_first == points.end() ? last : its_first->at) - WallTime::from_ns(growth.fifth.ns() / 5);
    WallTime at = points.front().at;
    for (std::size_t i = 0; i + 1 < fifths; ++i) {
      at += growth.fifth;
      const std::int64_t floor = growth.floors.at(i) = floor_from(points, at, growth.floors.back());
      // A reading just before the last floor's leaves no time to rise between the two.
      const WallTime until = std::min(at + WallTime::from_ns(growth.fifth.ns() / 2), apart_from_the_last);
      const auto shows_it = [&](const model::HeapPoint& point) {
        return point.at >= at && point.at < until && point.after <= floor + (floor / 50);
      };
      if (std::ranges::none_of(points, shows_it)) growth.last_unseen = i;
    }
    return growth;
  }

  std::int64_t bytes() const { return floors.back() - floors.front(); }
  WallTime span() const { return WallTime::from_ns(fifth.ns() * std::int64_t{fifths - 1}); }
  bool is_at_least(double factor) const {
    return static_cast<double>(floors.back()) >= factor * static_cast<double>(floors.front());
  }
  /// How many fifths pass before it stops rising. `fifths` if it does not: one halt on the way does not count, nor one
  /// at the end that garbage may explain.
  std::size_t rises() const {
    std::vector<std::size_t> halts;
    for (std::size_t i = 0; i + 1 < fifths; ++i) {
      // The last step is half as long as the others.
      if (floors.at(i + 1) - floors.at(i) < std::max(bytes() / (i + 2 < fifths ? 20 : 40), floors.at(i) / 50))
        halts.push_back(i);
    }
    const bool goes_on = halts.empty() || (halts.size() == 1 && (halts[0] + 2 < fifths || halts[0] == last_unseen));
    return goes_on ? fifths : halts[0];
  }

  /// The growth in the later half against that in the earlier one, for each byte that was allocated, or else for each
  /// second. A leak follows the work that is done, so it keeps this near 1 even as the load changes. A start slows.
  double pace(const std::optional<model::Timeline>& timeline) const {
    const auto at = [this](std::int64_t tenths) { return start + WallTime::from_ns(fifth.ns() / 2 * tenths); };
    std::array<double, 2> work{};
    for (const model::HeapPoint& point : timeline ? std::span{timeline->heap} : std::span<const model::HeapPoint>{}) {
      if (point.at > at(2) && point.at <= at(9))
        work.at(point.at > at(6) ? 1 : 0) += static_cast<double>(point.allocated.value_or(0));
    }
    if (work[0] == 0 || work[1] == 0) work = {4, 3};
    const double early = static_cast<double>(floors[2] - floors[0]) / work[0];
    return early > 0 ? static_cast<double>(floors[4] - floors[2]) / work[1] / early : 1;
  }
  std::int64_t bytes_per_hour() const {
    // The last floor is the least from the middle of the last fifth on.
    return static_cast<std::int64_t>(std::min(static_cast<double>(bytes()) * 3600 / (3.5 * fifth.seconds()), 1e18));
  }

  WallTime start{};
  WallTime fifth{};
  std::array<std::int64_t, fifths> floors{};
  /// The last floor that garbage hid, so that it is only a later one over again.
  std::optional<std::size_t> last_unseen{};
};

}  // namespace gcmeter::findings
