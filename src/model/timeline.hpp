#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/time.hpp"
#include "model/field.hpp"
#include "model/resident.hpp"

/// A run over time, in a bounded number of points. Positions count from the start of the run.
namespace gcmeter::model {

/// The pauses, safepoints, stalls or requests of one interval.
struct Spike {
  WallTime at{};  ///< The end of the longest.
  WallTime max{};
  std::int64_t count = 1;
  WallTime total{};

  void absorb(const Spike& other) {
    if (other.max > max) at = other.at;
    max = std::max(max, other.max);
    count += other.count;
    total += other.total;
  }

  static void fields(auto& field) {
    field(&Spike::at, {"at_ns", "When the longest of the interval ended."});
    field(&Spike::max, {"max_ns"});
    field(&Spike::count, {"count"});
    field(&Spike::total, {"total_ns"});
  }
};

/// The collections of one interval, in bytes.
struct HeapPoint {
  WallTime at{};
  std::int64_t before = 0;  ///< The most.
  std::int64_t after = 0;   ///< The least.
  std::optional<std::int64_t> capacity{};
  std::optional<std::int64_t> old{};
  std::optional<std::int64_t> metaspace{};
  std::optional<std::int64_t> allocated{};
  std::optional<std::int64_t> promoted{};

  static std::optional<std::int64_t> plus(std::optional<std::int64_t> a, std::optional<std::int64_t> b) {
    constexpr std::int64_t most = INT64_MAX / 2;
    return a || b ? std::optional{std::min(a.value_or(0), most) + std::min(b.value_or(0), most)} : std::nullopt;
  }

  void absorb(const HeapPoint& other) {
    *this = {std::max(at, other.at),           std::max(before, other.before),
             std::min(after, other.after),     std::max(capacity, other.capacity),
             other.old ? other.old : old,      other.metaspace ? other.metaspace : metaspace,
             plus(allocated, other.allocated), plus(promoted, other.promoted)};
  }

  static void fields(auto& field) {
    field(&HeapPoint::at, {"at_ns"});
    field(&HeapPoint::before, {"before_bytes", "The most of the interval."});
    field(&HeapPoint::after, {"after_bytes", "The least of the interval."});
    field(&HeapPoint::capacity, {"capacity_bytes"});
    field(&HeapPoint::old, {"old_bytes", Presence::if_set, "After the last collection of the interval."});
    field(&HeapPoint::metaspace, {"metaspace_bytes", Presence::if_set, "The same."});
    field(&HeapPoint::allocated, {"allocated_bytes", Presence::if_set, "Since the point before."});
    field(&HeapPoint::promoted, {"promoted_bytes", Presence::if_set, "The same."});
  }
};

/// Keeps one point for each interval, and doubles the intervals whenever there would be too many.
template <class Point>
class Series {
 public:
  explicit Series(std::size_t most) : most_{std::max<std::size_t>(most, 2)} {}

  void add(const Point& point) {
    if (!points_.empty() && interval_of(points_.back()) == interval_of(point)) return points_.back().absorb(point);
    points_.push_back(point);
    if (points_.size() > 2 * most_) thin();
  }

  /// In order, with positions moved by `shift`.
  std::vector<Point> take(WallTime shift = {}) {
    thin();
    for (Point& point : points_) point.at = std::max(point.at + shift, WallTime{});
    return std::move(points_);
  }

 private:
  std::int64_t interval_of(const Point& point) const { return point.at.ns() >> log2_width_; }

  void thin() {
    std::ranges::stable_sort(points_, {}, &Point::at);
    for (;; ++log2_width_) {
      std::size_t kept = 0;
      for (const Point& point : points_) {
        if (kept > 0 && interval_of(points_[kept - 1]) == interval_of(point)) {
          points_[kept - 1].absorb(point);
        } else {
          points_[kept++] = point;
        }
      }
      points_.resize(kept);
      if (kept <= most_) return;
    }
  }

  std::size_t most_;
  int log2_width_ = 0;
  std::vector<Point> points_;
};

/// CPU time since the start, for each of the timeline's groups.
struct CpuPoint {
  WallTime at{};
  std::vector<CpuTime> groups{};

  static void fields(auto& field) {
    field(&CpuPoint::at, {"at_ns"});
    field(&CpuPoint::groups, {"cpu_ns", "Since the start, for each of cpu_groups."});
  }
};

/// A time of which the input knows nothing, such as that of a lost file of a log.
struct Gap {
  WallTime from{};
  WallTime to{};

  WallTime length() const { return to - from; }

  static void fields(auto& field) {
    field(&Gap::from, {"from_ns"});
    field(&Gap::to, {"to_ns"});
  }
};

/// Leaves them in order.
inline void keep_longest(std::vector<Gap>& gaps, std::size_t most) {
  if (gaps.size() <= most) return;
  std::ranges::stable_sort(gaps, std::greater{}, &Gap::length);
  gaps.resize(most);
  std::ranges::stable_sort(gaps, {}, &Gap::from);
}

/// An empty list is one that was not measured, or had no events.
struct Timeline {
  std::vector<Spike> pauses{};
  std::vector<Spike> safepoints{};
  std::vector<Spike> stalls{};
  std::vector<HeapPoint> heap{};
  std::vector<std::string> cpu_groups{};
  std::vector<CpuPoint> cpu{};
  std::vector<MemoryPoint> memory{};
  std::vector<Spike> requests{};
  std::vector<Gap> gaps{};

  /// The time from one position to a later one, less the gaps.
  WallTime measured_between(WallTime from, WallTime to) const {
    WallTime measured = to - from;
    for (auto gap = std::ranges::upper_bound(gaps, from, {}, &Gap::to); gap != gaps.end() && gap->from < to; ++gap)
      measured = measured - (std::min(gap->to, to) - std::max(gap->from, from));
    return measured;
  }

  static void fields(auto& field) {
    field(&Timeline::pauses, {"pauses"});
    field(&Timeline::safepoints, {"safepoints"});
    field(&Timeline::stalls, {"stalls"});
    field(&Timeline::heap, {"heap"});
    field(&Timeline::cpu_groups, {"cpu_groups"});
    field(&Timeline::cpu, {"cpu"});
    field(&Timeline::memory, {"memory", Presence::if_set,
                              "No use is counted in another. Each has its last reading, and from a JVM's own recording "
                              "the parts are committed sizes."});
    field(&Timeline::requests, {"requests", Presence::if_set, "With --requests, on the clock of the run."});
    field(&Timeline::gaps, {"gaps", Presence::if_set, "Times that the input lacks, in order. Of many, the longest."});
  }
};

inline constexpr std::size_t points_in_a_profile = 200;
inline constexpr std::size_t points_in_a_page = 8000;

/// Drops every second point, but neither the first nor the last.
inline void halve(std::vector<CpuPoint>& points) {
  std::vector<CpuPoint> kept;
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (i % 2 == 0 || i + 1 == points.size()) kept.push_back(std::move(points[i]));
  }
  points = std::move(kept);
}

inline Timeline thinned(Timeline timeline, std::size_t most) {
  const auto thin = [most]<class Point>(std::vector<Point>& points) {
    Series<Point> series{most};
    for (const Point& point : points) series.add(point);
    points = series.take();
  };
  thin(timeline.pauses);
  thin(timeline.safepoints);
  thin(timeline.stalls);
  thin(timeline.heap);
  thin(timeline.memory);
  thin(timeline.requests);
  keep_longest(timeline.gaps, most);
  while (timeline.cpu.size() > std::max<std::size_t>(most, 2)) halve(timeline.cpu);
  return timeline;
}

/// How many pauses or requests took from `from` to less than `to`.
struct PauseBin {
  WallTime from{};
  WallTime to{};
  std::int64_t count = 0;

  WallTime rank() const { return from; }
  static constexpr bool is_keyed = true;
  static void fields(auto& field) {
    field(&PauseBin::from, {"from_ns", Sum::key});
    field(&PauseBin::to, {"to_ns", Sum::key});
    field(&PauseBin::count, {"count", Sum::add});
  }
};

/// The kernel's counts so far for the threads that work in pauses.
struct ActivitySample {
  struct Threads {
    CpuTime cpu{};
    WorkerTime run_queue{};
  };

  WallTime from{};  ///< They were read between these two moments.
  WallTime to{};
  Threads vm{};
  Threads pool{};
  std::int64_t pool_size = 0;
  std::optional<WorkerTime> throttled{};
};

struct Activity {
  std::vector<ActivitySample> samples{};
  bool has_run_queue = true;
  WallTime join_error{};  ///< How far the log's positions may be from those of the samples.
};

}  // namespace gcmeter::model
