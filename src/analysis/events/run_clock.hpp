#pragma once

#include <optional>

#include "model/events.hpp"
#include "model/window.hpp"

namespace gcmeter::analysis {

/// Places the stamps of one run, on whichever clock they are, and knows the time that it covers.
class RunClock {
 public:
  RunClock(const model::Window& window, model::Stamp origin)
      : window_{window}, origin_{origin}, origin_given_{origin} {}

  void on_time(model::Stamp now);
  void on_gap() { after_gap_ = true; }
  /// An event that began before the first stamp moves the start back.
  void on_event(std::optional<WallTime> end, WallTime duration);

  bool has_origin() const { return static_cast<bool>(origin_); }
  /// What turns a position into the uptime that the log shows. Zero for an origin that was given.
  WallTime uptime_at_origin() const { return WallTime::from_ns(origin_given_ ? 0 : origin_.uptime.value_or(0)); }
  std::optional<WallTime> position(model::Stamp stamp) const;
  /// It throws `InputError` if the window needs a clock that the run lacks.
  bool in_window(model::Stamp stamp) const { return window_.is_all() || is_between_edges(stamp); }

  /// Whether another clock might put the stamp on the other side of an edge of the window.
  bool is_near_an_edge(model::Stamp stamp) const;
  bool misses_window() const { return !window_.is_all() && (!first_ || (covered_ == WallTime{} && !any_event_)); }
  /// The position at which the covered time starts.
  WallTime start() const;
  /// Of the last stamp, from that start.
  std::optional<WallTime> end() const { return first_ ? std::optional{last_ - start()} : std::nullopt; }
  std::optional<WallTime> wall() const;
  std::optional<std::chrono::system_clock::time_point> start_time() const;
  model::Fingerprint fingerprint() const;

 private:
  std::optional<WallTime> edge(const std::optional<model::Window::Edge>& given) const;
  bool is_between_edges(model::Stamp stamp) const;
  WallTime clipped(WallTime position) const;

  const model::Window& window_;
  model::Stamp origin_;
  bool origin_given_;
  std::optional<WallTime> first_;
  WallTime last_;
  WallTime covered_;
  bool after_gap_ = false;
  bool any_event_ = false;
};

}  // namespace gcmeter::analysis
