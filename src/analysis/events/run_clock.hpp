#pragma once

#include <optional>

#include "model/events.hpp"
#include "model/focus.hpp"
#include "model/timeline.hpp"
#include "model/window.hpp"

namespace gcmeter::analysis {

/// Places the stamps of one run, on whichever clock they are, and knows the time that it covers.
class RunClock {
 public:
  RunClock(const model::Window& window, model::Stamp origin)
      : window_{window}, origin_{origin}, origin_given_{origin} {}

  /// Returns the gap that the stamp ends, as far as that is in the window.
  std::optional<model::Gap> on_time(model::Stamp now);
  void on_gap() { after_gap_ = had_gap_ = true; }
  void on_step(WallTime step) {
    date_shift_ += step.ns();
    if (covered_ == WallTime{}) shift_at_start_ = date_shift_;
  }

  bool origin_is_given() const { return origin_given_; }
  bool has_origin() const { return static_cast<bool>(origin_); }
  /// What turns a position into the uptime that the log shows. Zero for an origin that was given.
  WallTime uptime_at_origin() const { return WallTime::from_ns(origin_given_ ? 0 : origin_.uptime.value_or(0)); }
  std::optional<WallTime> position(model::Stamp stamp) const;
  /// It throws `InputError` if the window needs a clock that the run lacks.
  bool in_window(model::Stamp stamp) const { return window_.is_all() || is_between_edges(stamp); }

  /// How much of an event is in the window. Nothing if it is outside. A live JVM's window is held against counters, so
  /// there an event counts whole, at its end.
  std::optional<WallTime> part_in_window(model::Stamp end, WallTime duration) const {
    return window_.is_all() ? duration : overlap(end, duration);
  }
  /// The same for a pause or safepoint. What is logged at its end is then in the window too.
  std::optional<WallTime> admit(model::Stamp end, WallTime duration);
  /// The start of an event that ends at the stamp.
  model::Moment start_of(model::Stamp end, WallTime duration) const;
  /// The part of an event that is in the window, in positions that follow each step of the date.
  std::optional<model::Period> period_of(model::Stamp end, WallTime duration) const;
  /// What turns such a position into the time since 1970.
  std::optional<std::int64_t> epoch_at_origin() const { return origin_.epoch; }
  /// Whether another clock might put the stamp on the other side of an edge of the window.
  bool is_near_an_edge(model::Stamp stamp) const;
  bool misses_window() const { return !window_.is_all() && (!first_ || (covered_ == WallTime{} && !any_event_)); }
  /// The position at which the covered time starts.
  WallTime start() const;
  /// How long after the run's own start that is, if a window moved it.
  std::optional<WallTime> window_start() const;
  /// Of the last stamp, from that start.
  std::optional<WallTime> end() const { return first_ ? std::optional{last_ - start()} : std::nullopt; }
  std::optional<WallTime> wall() const;
  std::optional<std::chrono::system_clock::time_point> start_time() const;
  model::Fingerprint fingerprint() const;

 private:
  std::optional<WallTime> edge(const std::optional<model::Window::Edge>& given) const;
  bool is_between_edges(model::Stamp stamp) const;
  std::optional<WallTime> overlap(model::Stamp end, WallTime duration) const;
  /// An event that began before the first stamp moves the start back.
  void on_event(std::optional<WallTime> end, WallTime duration);
  WallTime clipped(WallTime position) const;

  const model::Window& window_;
  model::Stamp origin_;
  bool origin_given_;
  std::optional<WallTime> first_;
  WallTime last_;
  WallTime covered_;
  bool after_gap_ = false;
  bool had_gap_ = false;
  bool any_event_ = false;
  std::optional<WallTime> admitted_until_;
  std::int64_t date_shift_ = 0;  ///< How far the date has been set since the origin.
  std::int64_t shift_at_start_ = 0;
  std::optional<WallTime> entry_;  ///< Where a window of dates was entered, since a later step moves its edges.
};

}  // namespace gcmeter::analysis
