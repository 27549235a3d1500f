#include "analysis/requests/answer.hpp"

#include <fmt/format.h>

#include "core/text.hpp"

namespace gcmeter::analysis::requests {
namespace {

using model::Blame;

std::string text_of(WallTime time) {
  return time == WallTime{} ? "0 ms" : core::duration_text(time.ns());
}

Blame blame_for(WallTime without, WallTime with, WallTime step) {
  if (!is_much_lower(without, with, step)) return Blame::not_gc;
  return 2 * without.ns() <= with.ns() ? Blame::gc : Blame::partly;
}

}  // namespace

WallTime highest_much_lower(WallTime time, WallTime step) {
  // Stops are placed to a millisecond, so a smaller gain counts only if it is a half.
  const std::int64_t by_a_fifth = std::min(time.ns() / 5 * 4, time.ns() - 1'000'000);
  return WallTime::from_ns(std::min(std::max(by_a_fifth, time.ns() / 2), time.ns() - step.ns() - 1));
}

void answer(model::Requests& requests, const Grounds& grounds) {
  const model::Latency& real = requests.latency;
  const model::Latency without = requests.without_stops.value_or(real);
  const std::string_view stops = grounds.stops_are_gc ? "GC" : "the JVM's stops, most of which are not for GC";
  const Blame in_the_log = blame_for(without.p99, real.p99, grounds.step);
  requests.blame = blame_for(without.p99, std::max(real.p99, grounds.wait_at_random), grounds.step);
  if (requests.blame != in_the_log) {
    requests.text = fmt::format(
        "p99 is {} in this log, which misses those who wait for a stop to end. For clients that come at their own pace "
        "it is at least {}, and would be about {} without {}.",
        text_of(real.p99), text_of(grounds.wait_at_random), text_of(without.p99), stops);
  } else if (requests.blame != Blame::not_gc) {
    requests.text =
        fmt::format("p99 is {}, and would be about {} without {}. {:.0f}% of the slowest requests met a {}.",
                    text_of(real.p99), text_of(without.p99), stops, 100 * requests.slowest_met_share.value_or(0),
                    grounds.without_stalls ? "stop or a stall" : "stop");
    if (requests.blame == Blame::partly) requests.text += " Most of p99 has another cause.";
  } else if (grounds.without_stalls && is_much_lower(*grounds.without_stalls, real.p99, grounds.step)) {
    requests.blame = Blame::unknown;
    requests.text = fmt::format(
        "GC may be your problem: p99 is {}, and would be from {} to {} without it. The slow requests came while "
        "threads "
        "were stalled for memory, but few can be tied to a stall.",
        text_of(real.p99), text_of(*grounds.without_stalls), text_of(without.p99));
  } else if (!grounds.why_not_clear.empty()) {
    requests.blame = Blame::unknown;
    requests.text = fmt::format("p99 is {}, and the stops that were seen do not explain it. {}", text_of(real.p99),
                                grounds.why_not_clear);
  } else {
    requests.text = "GC is not your problem: without it, p99 would still be " + text_of(without.p99);
    requests.text += text_of(without.p99) == text_of(real.p99) ? "." : fmt::format(" of {}.", text_of(real.p99));
    if (blame_for(without.p999, real.p999, grounds.step) == Blame::gc)
      requests.text += fmt::format(" It is behind p99.9, though, which is {} and would be about {}.",
                                   text_of(real.p999), text_of(without.p999));
  }
}

void refuse(model::Requests& requests, std::string_view reason) {
  requests.blame = Blame::unknown;
  requests.text = fmt::format("p99 is {}, but these files cannot tell if GC is to blame. {}",
                              text_of(requests.latency.p99), reason);
}

}  // namespace gcmeter::analysis::requests
