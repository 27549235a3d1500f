#include "model/focus.hpp"

#include <algorithm>
#include <ctime>

namespace gcmeter::model {
namespace {

constexpr std::int64_t second_ns = 1'000'000'000;
constexpr std::int64_t day_ns = 86'400 * second_ns;

/// The start of a stop, on the clock that the edge is given on.
std::optional<std::int64_t> on_clock_of(Window::Edge edge, const Focus& focus, Moment start) {
  if (!edge.is_time_of_day) return start.in_run ? std::optional{start.in_run->ns()} : std::nullopt;
  if (!start.epoch || !focus.is_daily) return start.epoch;
  const std::int64_t local =
      *start.epoch + (focus.utc_offset_ns ? *focus.utc_offset_ns : local_offset_ns(*start.epoch));
  const std::int64_t after_edge = (((local - edge.ns) % day_ns) + day_ns) % day_ns;
  return edge.ns + (after_edge > day_ns / 2 ? after_edge - day_ns : after_edge);
}

}  // namespace

std::int64_t local_offset_ns(std::int64_t epoch) {
  const std::time_t seconds = epoch / second_ns;
  std::tm local{};
  ::localtime_r(&seconds, &local);
  return local.tm_gmtoff * second_ns;
}

std::int64_t from_local(std::int64_t shown) {
  return shown - local_offset_ns(shown - local_offset_ns(shown));
}

Focus on_latest_day(Focus focus, std::int64_t epoch) {
  if (!focus.is_daily || !focus.span.from || !focus.span.to) return focus;
  const std::int64_t from = focus.span.from->ns;
  const std::int64_t now_shown = epoch + focus.utc_offset_ns.value_or(local_offset_ns(epoch));
  const std::int64_t shown = now_shown - ((((now_shown - from) % day_ns) + day_ns) % day_ns);
  const std::int64_t shift = (focus.utc_offset_ns ? shown - *focus.utc_offset_ns : from_local(shown)) - from;
  focus.span.from->ns += shift;
  focus.span.to->ns += shift;
  if (focus.moment_ns) *focus.moment_ns += shift;
  focus.is_daily = false;
  return focus;
}

std::optional<core::WallTime> distance(const Focus& focus, Moment start, core::WallTime length) {
  std::int64_t outside = 0;
  if (const auto from = focus.span.from) {
    const auto at = on_clock_of(*from, focus, start);
    if (!at) return std::nullopt;
    if (focus.moment_ns >= at && focus.moment_ns <= *at + length.ns()) return core::WallTime::from_ns(-1);
    outside = std::max(outside, from->ns - *at - length.ns());
  }
  if (const auto to = focus.span.to) {
    const auto at = on_clock_of(*to, focus, start);
    if (!at) return std::nullopt;
    outside = std::max(outside, *at - to->ns + 1);
  }
  return core::WallTime::from_ns(outside);
}

}  // namespace gcmeter::model
