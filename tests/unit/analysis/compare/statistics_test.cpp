#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <numeric>

#include "core/distribution.hpp"
#include "core/phase_ledger.hpp"
#include "core/phase_table.hpp"
#include "core/utilisation.hpp"

namespace gcmeter::core {
namespace {

using namespace std::chrono_literals;

RC_GTEST_PROP(Distribution, QuantilesAreWithinOnePercentAndTheRestIsExact, (bool shared)) {
  const auto time = rc::gen::apply([](std::int64_t ns, int shift) { return ns >> shift; },
                                   rc::gen::resize(100, rc::gen::inRange<std::int64_t>(0, 1LL << 47)),
                                   rc::gen::resize(100, rc::gen::inRange(0, 47)));
  auto times = *rc::gen::nonEmpty(rc::gen::container<std::vector<std::int64_t>>(time));
  Distribution distribution{shared ? Access::shared : Access::exclusive};
  for (const std::int64_t ns : times) distribution.add(ns);
  std::ranges::sort(times);

  const auto summary = distribution.summary<WallTime>().value();
  RC_ASSERT(summary.count == std::ssize(times));
  RC_ASSERT(summary.total.ns() == std::accumulate(times.begin(), times.end(), std::int64_t{0}));
  RC_ASSERT(summary.min.ns() == times.front());
  RC_ASSERT(summary.max.ns() == times.back());
  for (std::size_t per_mille = 1; per_mille <= 1000; per_mille += 9) {
    const std::int64_t truth = times[(((times.size() * per_mille) + 999) / 1000) - 1];
    RC_ASSERT(std::abs(distribution.quantile(static_cast<std::int64_t>(per_mille)) - truth) <= truth / 100);
  }
}

TEST(Distribution, NoSampleIsNoSummary) {
  EXPECT_FALSE(Distribution{}.summary<WallTime>());
}

RC_GTEST_PROP(MinimumUtilisation, EqualsTheWorstOfAllWindows, ()) {
  constexpr std::int64_t ms = 1'000'000;
  const auto paused = *rc::gen::scale(4, rc::gen::container<std::vector<char>>(rc::gen::element<char>(0, 0, 1)));
  MinimumUtilisation utilisation;
  for (std::int64_t start = 0, end = 0; start < std::ssize(paused); start = end + 1) {
    end = std::find(paused.begin() + start, paused.end(), 0) - paused.begin();
    if (end > start) utilisation.add_pause(start * ms, end * ms);
  }
  for (const auto& [window, minimum] : utilisation.figures()) {
    const std::int64_t length = window.ns() / ms;
    std::int64_t worst = 0;
    for (std::int64_t start = 0; start < std::ssize(paused); ++start) {
      const auto end = paused.begin() + std::min(start + length, std::ssize(paused));
      worst = std::max(worst, std::count(paused.begin() + start, end, 1));
    }
    RC_ASSERT(std::abs(1 - (static_cast<double>(worst) / static_cast<double>(length)) - minimum) < 1e-9);
  }
}

TEST(MinimumUtilisation, PausesThatOverlapCountOnce) {
  MinimumUtilisation utilisation;
  utilisation.add_pause(0, 30'000'000);
  utilisation.add_pause(20'000'000, 40'000'000);
  EXPECT_DOUBLE_EQ(utilisation.figures().back().minimum, 0.6);
}

TEST(PhaseLedger, GivesATreeThatAddsUp) {
  PhaseLedger ledger{Access::exclusive};
  const auto pause = ledger.add_phase("Pause", std::nullopt, Kind::pause);
  const auto sweep = ledger.add_phase("Sweep", std::nullopt, Kind::concurrent);
  const auto roots = ledger.add_phase("Roots", pause, Kind::pause);
  ledger.add_phase("Never", pause, Kind::pause);
  const auto stacks = ledger.add_part("Stacks", roots);
  for (const int times : {1, 3}) {
    ledger.record_phase(pause, WallTime{times * 10ms}, WallTime{times * 11ms});
    ledger.record_phase(roots, WallTime{times * 4ms}, std::nullopt);
    WorkerRound round;
    round.add({WallTime{times * 2ms}, 5});
    round.add({WallTime{times * 4ms}, 7});
    ledger.record_part(stacks, round);
  }
  ledger.record_phase(sweep, WallTime{2s}, std::nullopt);

  EXPECT_EQ(phase_table(ledger.figures(), PhaseColumns::distribution) + worker_table(ledger.figures()),
            "Phase                              Count   Total    Mean     p50     p99     Max\n"
            "Pause                                  2 40.0 ms 20.0 ms 10.0 ms 30.0 ms 30.0 ms\n"
            "(gross)                                  44.0 ms\n"
            "  Roots                                2 16.0 ms 8.00 ms 4.01 ms 12.0 ms 12.0 ms\n"
            "  (other)                                24.0 ms\n"
            "Sweep                                  1  2.00 s  2.00 s  2.00 s  2.00 s  2.00 s\n"
            "Workers                              Min    Mean     Max     Sum   Items    Par.\n"
            "Roots                                                    24.0 ms           1.50x\n"
            "  Stacks                         4.00 ms 6.00 ms 8.00 ms 24.0 ms      24\n");
}

TEST(PhaseLedger, ChildrenThatOverlapLeaveNoOther) {
  PhaseLedger ledger{Access::exclusive};
  const auto parent = ledger.add_phase("Parent", std::nullopt, Kind::concurrent);
  ledger.record_phase(parent, WallTime{3ms}, std::nullopt);
  for (const char* name : {"A", "B"})
    ledger.record_phase(ledger.add_phase(name, parent, Kind::concurrent), WallTime{2ms}, {});
  EXPECT_EQ(ledger.figures().front().other, std::nullopt);
}

}  // namespace
}  // namespace gcmeter::core
