#include "analysis/requests/delays.hpp"

#include <algorithm>
#include <queue>
#include <vector>

namespace gcmeter::analysis::requests {
namespace {

using model::Period;

/// A request waits for a stop, and then at most for the work that came in meanwhile, which takes less long.
constexpr std::int64_t most_delay_for_each_stopped = 2;
/// A queue that lasts more times as long as its stop is that of a server at its limit.
constexpr std::int64_t longest_queue_for_each_stopped = 20;
constexpr std::int64_t stamp_rounding = 1'000'000;

class QueueDelays final : public Delays {
 public:
  QueueDelays(std::span<const Period> stops, OnDelay on_delay) : stops_{stops}, on_delay_{std::move(on_delay)} {}

  void add(Period request) override {
    end_requests(request.from);
    advance(request.from);
    std::int64_t excused = stopped_;
    for (const Backlog& each : backlogs_) excused -= each.stopped;
    open_.push({request, disturbed_, excused});
  }

  void finish() override { end_requests(INT64_MAX); }

 private:
  /// A stop whose queue has not been worked off yet.
  struct Backlog {
    std::int64_t stopped;
    std::size_t open_before;
    Period ends_within;
  };
  struct Open {
    Period request;
    std::int64_t disturbed_before;
    std::int64_t excused;  ///< The time of the stops that were over when it came, queues and all.

    bool operator>(const Open& other) const { return request.to > other.request.to; }
  };

  void end_requests(std::int64_t until) {
    for (; !open_.empty() && open_.top().request.to <= until; open_.pop()) {
      const Open& ended = open_.top();
      advance(ended.request.to);
      on_delay_(ended.request, std::min(disturbed_ - ended.disturbed_before,
                                        most_delay_for_each_stopped * (stopped_ - ended.excused)));
    }
  }

  void advance(std::int64_t time) {
    for (; !stops_.empty() && stops_.front().from - stamp_rounding <= time; stops_ = stops_.subspan(1)) {
      const Period stop = stops_.front();
      pass_time(stop.from - stamp_rounding);
      // A server's own log shows the queue only once the server has taken it up.
      const std::int64_t earliest = stop.to + (2 * stamp_rounding) + (stop.length() / 20);
      backlogs_.push_back(
          {stop.length(), open_.size(), {earliest, earliest + (longest_queue_for_each_stopped * stop.length())}});
      stopped_ += stop.length();
    }
    pass_time(time);
  }

  /// No request comes or ends, and no stop begins, until then.
  void pass_time(std::int64_t until) {
    if (!backlogs_.empty()) {
      std::int64_t disturbed_until = now_;
      std::erase_if(backlogs_, [&](const Backlog& each) {
        const std::int64_t end = open_.size() <= each.open_before ? each.ends_within.from : each.ends_within.to;
        disturbed_until = std::max(disturbed_until, std::min(end, until));
        return end <= until;
      });
      disturbed_ += disturbed_until - now_;
    }
    now_ = until;
  }

  std::span<const Period> stops_;  ///< Those still to come.
  OnDelay on_delay_;
  std::priority_queue<Open, std::vector<Open>, std::greater<>> open_;
  std::vector<Backlog> backlogs_;
  std::int64_t now_ = 0;
  std::int64_t stopped_ = 0;    ///< The length of all the stops that have begun.
  std::int64_t disturbed_ = 0;  ///< The time so far in which there was a backlog.
};

class PossibleDelays final : public Delays {
 public:
  PossibleDelays(std::span<const Period> stops, std::int64_t early, std::int64_t late, OnDelay on_delay)
      : stops_{stops}, early_{early}, late_{late}, on_delay_{std::move(on_delay)} {
    stopped_before_.reserve(stops.size() + 1);
    for (const Period& stop : stops) stopped_before_.push_back(stopped_before_.back() + stop.length());
  }

  void add(Period request) override {
    while (first_ < stops_.size() && stops_[first_].to + stops_[first_].length() < request.from - early_) ++first_;
    const auto later = std::ranges::upper_bound(stops_.subspan(first_), request.to + late_, {}, &Period::from);
    const std::int64_t stopped =
        stopped_before_[static_cast<std::size_t>(later - stops_.begin())] - stopped_before_[first_];
    on_delay_(request, most_delay_for_each_stopped * stopped);
  }

 private:
  std::span<const Period> stops_;
  std::int64_t early_;
  std::int64_t late_;
  OnDelay on_delay_;
  std::vector<std::int64_t> stopped_before_{0};
  std::size_t first_ = 0;  ///< The first stop whose queue may still be there.
};

}  // namespace

std::unique_ptr<Delays> queue_delays(std::span<const Period> stops, Delays::OnDelay on_delay) {
  return std::make_unique<QueueDelays>(stops, std::move(on_delay));
}

std::unique_ptr<Delays> possible_delays(std::span<const Period> stops, std::int64_t early, std::int64_t late,
                                        Delays::OnDelay on_delay) {
  return std::make_unique<PossibleDelays>(stops, early, late, std::move(on_delay));
}

}  // namespace gcmeter::analysis::requests
