#include "analysis/events/timeline.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <numeric>

namespace gcmeter::analysis {
namespace {

WallTime ms(std::int64_t count) {
  return WallTime{std::chrono::milliseconds{count}};
}

/// Gaps and durations in turn.
std::vector<std::int64_t> lengths() {
  return *rc::gen::container<std::vector<std::int64_t>>(120,
                                                        rc::gen::resize(100, rc::gen::inRange<std::int64_t>(1, 400)));
}

RC_GTEST_PROP(Series, ThinningKeepsTheSumsAndALongerPauseNearEachThatIsDropped, ()) {
  const auto most = *rc::gen::inRange<std::size_t>(2, 40);
  const auto times = lengths();
  model::Series<model::Spike> series{most};
  std::vector<model::Spike> all;
  WallTime now;
  WallTime total;
  for (std::size_t i = 0; i < times.size(); i += 2) {
    now += ms(times[i] + times[i + 1]);
    total += ms(times[i + 1]);
    series.add(all.emplace_back(model::Spike{now, ms(times[i + 1]), 1, ms(times[i + 1])}));
  }
  const auto kept = series.take();
  RC_ASSERT(kept.size() <= most);
  const model::Spike sum = std::accumulate(kept.begin() + 1, kept.end(), kept.front(), [](auto a, const auto& b) {
    a.absorb(b);
    return a;
  });
  RC_ASSERT(sum.count == std::ssize(all));
  RC_ASSERT(sum.total.ns() == total.ns());
  const std::int64_t near = 2 * now.ns() / static_cast<std::int64_t>(most);
  for (const model::Spike& pause : all) {
    RC_ASSERT(std::ranges::any_of(kept, [&](const model::Spike& spike) {
      return spike.max >= pause.max && std::abs((spike.at - pause.at).ns()) <= near;
    }));
  }
}

RC_GTEST_PROP(LongUtilisation, IsThatOfTheWorstWindow, ()) {
  const auto times = lengths();
  LongUtilisation utilisation;
  std::vector<std::int64_t> paused_before{0};
  for (std::size_t i = 0; i < times.size(); ++i) {
    const std::int64_t now = std::ssize(paused_before) - 1;
    if (i % 2 == 1) utilisation.add_pause(ms(now), ms(now + times[i]));
    for (std::int64_t tick = 0; tick < times[i]; ++tick)
      paused_before.push_back(paused_before.back() + (i % 2 == 1 ? 1 : 0));
  }
  const auto figures = utilisation.figures(ms(std::ssize(paused_before) - 1));
  RC_ASSERT(!figures.empty());
  for (const Utilisation& figure : figures) {
    const auto window = static_cast<std::size_t>(figure.window.ns() / 1'000'000);
    std::int64_t most = 0;
    for (std::size_t end = window; end < paused_before.size(); ++end)
      most = std::max(most, paused_before[end] - paused_before[end - window]);
    RC_ASSERT(std::abs(figure.minimum - (1 - (static_cast<double>(most) / static_cast<double>(window)))) < 1e-9);
  }
}

}  // namespace
}  // namespace gcmeter::analysis
