#include "analysis/events/run_clock.hpp"

#include <algorithm>
#include <array>

namespace gcmeter::analysis {

std::optional<WallTime> RunClock::position(model::Stamp stamp) const {
  if (stamp.uptime && origin_.uptime) return WallTime::from_ns(*stamp.uptime - *origin_.uptime);
  if (stamp.epoch && origin_.epoch) return WallTime::from_ns(*stamp.epoch - date_shift_ - *origin_.epoch);
  return std::nullopt;
}

std::optional<WallTime> RunClock::edge(const std::optional<model::Window::Edge>& given) const {
  if (!given) return std::nullopt;
  if (!given->is_time_of_day)
    return (origin_given_ ? WallTime{} : first_.value_or(WallTime{})) + WallTime::from_ns(given->ns);
  if (!origin_.epoch) throw InputError{"it has no dates, so give --from and --to as times from its start, such as 90s"};
  return WallTime::from_ns(given->ns - date_shift_ - *origin_.epoch);
}

bool RunClock::is_between_edges(model::Stamp stamp) const {
  if (!origin_) throw InputError{"it has no time stamps, so --from and --to cannot be used"};
  const WallTime at = position(stamp).value_or(last_);
  const auto to = edge(window_.to);
  return at >= edge(window_.from) && (!to || at < *to || at <= admitted_until_);
}

std::optional<WallTime> RunClock::overlap(model::Stamp end, WallTime duration) const {
  if (origin_given_ || !origin_ || duration == WallTime{})
    return is_between_edges(end) ? std::optional{duration} : std::nullopt;
  const WallTime at = position(end).value_or(last_);
  const WallTime part = clipped(at) - clipped(at - duration);
  return part > WallTime{} ? std::optional{part} : std::nullopt;
}

std::optional<WallTime> RunClock::admit(model::Stamp end, WallTime duration) {
  on_event(position(end), duration);
  const auto part = part_in_window(end, duration);
  if (!part) return std::nullopt;
  any_event_ = true;
  if (!origin_given_) admitted_until_ = std::max(admitted_until_, position(end));
  return part;
}

model::Moment RunClock::start_of(model::Stamp end, WallTime duration) const {
  const auto at = position(end);
  if (!at) return {};
  const WallTime start = *at - duration;
  if (!end.epoch && origin_.epoch) end.epoch = *origin_.epoch + date_shift_ + at->ns();
  return {std::max(start - first_.value_or(WallTime{}), WallTime{}), end.plus(WallTime{} - duration).epoch};
}

std::optional<model::Period> RunClock::period_of(model::Stamp end, WallTime duration) const {
  const auto at = position(end);
  if (!at) return std::nullopt;
  return model::Period{clipped(*at - duration).ns() + date_shift_, clipped(*at).ns() + date_shift_};
}

bool RunClock::is_near_an_edge(model::Stamp stamp) const {
  constexpr std::int64_t near_ns = 20'000'000;
  const WallTime at = position(stamp).value_or(last_);
  return std::ranges::any_of(std::array{edge(window_.from), edge(window_.to)}, [at](std::optional<WallTime> each) {
    return each && std::abs((at - *each).ns()) <= near_ns;
  });
}

WallTime RunClock::clipped(WallTime position) const {
  if (window_.is_all()) return position;
  return std::min(std::max(position, edge(window_.from).value_or(position)),
                  edge(window_.to).value_or(WallTime::from_ns(INT64_MAX)));
}

std::optional<model::Gap> RunClock::on_time(model::Stamp now) {
  if (!origin_) origin_ = now;
  const auto at = position(now);
  if (!at) return std::nullopt;
  if (!origin_.epoch && now.epoch) origin_.epoch = *now.epoch - date_shift_ - at->ns();
  if (!first_) first_ = last_ = *at;
  if (*at <= last_) return std::nullopt;
  const model::Gap step{clipped(last_), clipped(*at)};
  const bool is_gap = std::exchange(after_gap_, false);
  if (!is_gap) covered_ += step.length();
  if (!entry_ && covered_ > WallTime{} && window_.from && window_.from->is_time_of_day && !origin_given_)
    entry_ = clipped(last_);
  last_ = *at;
  return is_gap && step.length() > WallTime{} ? std::optional{step} : std::nullopt;
}

void RunClock::on_event(std::optional<WallTime> end, WallTime duration) {
  if (!end || !first_ || had_gap_ || (origin_given_ && window_.from) || *end - duration >= *first_) return;
  first_ = *end - duration;
  covered_ = clipped(last_) - clipped(*first_);
  if (entry_) entry_ = clipped(*first_);
}

std::optional<WallTime> RunClock::window_start() const {
  return !origin_given_ && first_ && start() > *first_ ? std::optional{start() - *first_} : std::nullopt;
}

WallTime RunClock::start() const {
  if (entry_) return *entry_;
  return origin_given_ && window_.is_all() ? WallTime{} : clipped(first_.value_or(WallTime{}));
}

std::optional<WallTime> RunClock::wall() const {
  return covered_ > WallTime{} ? std::optional{covered_} : std::nullopt;
}

std::optional<std::chrono::system_clock::time_point> RunClock::start_time() const {
  if (!origin_.epoch) return std::nullopt;
  const WallTime since_1970 = std::max(WallTime::from_ns(*origin_.epoch + shift_at_start_) + start(), WallTime{});
  return std::chrono::system_clock::time_point{std::chrono::nanoseconds{since_1970.ns()}};
}

model::Fingerprint RunClock::fingerprint() const {
  model::Fingerprint print;
  if (!origin_.uptime) return print;
  print.uptime_at_start = std::max(WallTime::from_ns(*origin_.uptime) + start(), WallTime{});
  if (origin_.epoch > origin_.uptime)
    print.jvm_start =
        std::chrono::system_clock::time_point{std::chrono::nanoseconds{origin_.epoch.value_or(0) - *origin_.uptime}};
  return print;
}

}  // namespace gcmeter::analysis
