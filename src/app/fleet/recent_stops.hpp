#pragma once

#include <deque>
#include <span>

#include "model/host.hpp"
#include "model/polled.hpp"

namespace gcmeter::app {

/// The last stops of a JVM that is watched for long, and what they show. Times are its uptimes.
class RecentStops {
 public:
  /// `about` has what holds for its whole life.
  RecentStops(model::Run about, std::int64_t start) : about_{std::move(about)}, start_{start} {}

  void add(std::span<const model::polled::Event> events);
  /// Gives the figures their pause buckets, longest stop and findings.
  void update(model::LiveProcess& figures, std::int64_t now);

 private:
  void forget_oldest();
  void diagnose(model::LiveProcess& figures, std::int64_t now) const;

  model::Run about_;
  std::deque<model::polled::Event> events_;
  std::int64_t start_;  ///< Of the time that the events cover.
  model::PauseBuckets buckets_;
  bool has_changed_ = true;
  std::int64_t next_diagnosis_ = 0;
};

}  // namespace gcmeter::app
