#pragma once

#include <algorithm>
#include <chrono>
#include <deque>
#include <optional>

#include "model/figures.hpp"

namespace gcmeter::analysis {

/// Finds the minute that has the most of an amount, which comes in stretches and is even within each.
class MostInAMinute {
 public:
  static constexpr WallTime minute{std::chrono::minutes{1}};

  /// In order of their ends.
  void add(WallTime start, WallTime end, double amount) {
    constexpr std::size_t most_stretches = 20'000;
    if (stretches_.size() == most_stretches) {
      stretches_.back() = {stretches_.back().start, end, stretches_.back().amount + amount};
    } else {
      stretches_.push_back({start, end, amount});
    }
    sum_ += amount;
    const WallTime from = end - minute;
    for (; stretches_.size() > 1 && stretches_.front().end <= from; stretches_.pop_front())
      sum_ -= stretches_.front().amount;
    const Stretch& first = stretches_.front();
    const double before = std::clamp(core::ratio(from - first.start, first.end - first.start).value_or(0), 0.0, 1.0);
    if (const double inside = sum_ - (before * first.amount); inside > most_) {
      most_ = inside;
      from_ = from;
    }
  }

  double per_second() const { return most_ / minute.seconds(); }
  /// The start of that minute, moved by `shift`. Nothing if no amount was added.
  std::optional<WallTime> from(WallTime shift) const {
    return from_ ? std::optional{std::max(*from_ + shift, WallTime{})} : std::nullopt;
  }

 private:
  struct Stretch {
    WallTime start;
    WallTime end;
    double amount;
  };

  std::deque<Stretch> stretches_;
  double sum_ = 0;
  double most_ = 0;
  std::optional<WallTime> from_;
};

}  // namespace gcmeter::analysis
