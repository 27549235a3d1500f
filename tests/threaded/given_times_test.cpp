#include <gcmeter/gcmeter.hpp>
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <thread>

namespace gcmeter {
namespace {

struct OnePause {
  Phases phases;
  PartId part = phases.add_part("Part");
  PhaseId pause = phases.add({.name = "Pause", .kind = Kind::pause, .parts = {part}});
  Meter meter{phases, {.max_workers = 2, .max_open_cycles = 1, .abort_on_misuse = false}};
};

class GivenTimes : public testing::Test, protected OnePause {};

TimePoint at_us(std::int64_t us) {
  return TimePoint{std::chrono::microseconds{us}};
}

RC_GTEST_PROP(GivenTimesOfAnyLength, AreKeptToTheNanosecond, ()) {
  OnePause host;
  std::int64_t now = 1;
  std::int64_t total_us = 0;
  const auto lengths = *rc::gen::nonEmpty(rc::gen::container<std::vector<int>>(rc::gen::inRange(1, 5000)));
  for (const int length : lengths) {
    Cycle cycle = host.meter.begin_cycle({.began = at_us(now)});
    cycle.add_phase(host.pause, {{at_us(now), at_us(now + length + 2)}, {{at_us(now + 1), at_us(now + length + 1)}}});
    cycle.ended_at(at_us(now += length + 3));
    total_us += length;
  }
  const Statistics statistics = host.meter.statistics();
  RC_ASSERT(statistics.pauses.value().total.ns() == 1000 * total_us);
  RC_ASSERT(statistics.collectors.at(0).cycles.value().total.ns() == 1000 * (now - 1));
  RC_ASSERT(statistics.problems.misuses == 0);
}

TEST_F(GivenTimes, OneThatCannotBeIsAMisuseAndIsNotMeasured) {
  const TimePoint future = std::chrono::steady_clock::now() + std::chrono::hours{1};
  for (const Interval time : {Interval{at_us(2), at_us(1)}, Interval{at_us(1), future}, Interval{}}) {
    meter.add_stall(time);
    meter.add_phase(pause, {time});
    meter.begin_cycle().add_worker(pause, part, 0, time);
  }
  meter.add_phase(pause, {{at_us(5), at_us(6)}, {{at_us(4), at_us(6)}}});
  const Statistics statistics = meter.statistics();
  EXPECT_EQ(statistics.problems.misuses, 10);
  EXPECT_FALSE(statistics.pauses || statistics.stalls);
}

TEST_F(GivenTimes, TheyAreCheckedAsScopesAre) {
  const Cycle cycle = meter.begin_cycle();
  const Interval time{at_us(1), at_us(2)};
  cycle.add_phase(pause, {time});
  cycle.add_worker(pause, part, 0, time);
  EXPECT_EQ(meter.problems().misuses, 0);
  cycle.add_phase(pause, {time});
  cycle.add_worker(pause, part, 0, time);
  cycle.add_worker(pause, part, 2, time);
  EXPECT_EQ(meter.problems().misuses, 3);
}

TEST_F(GivenTimes, ADiscardedCycleAddsNoSampleAndFreesItsRoom) {
  {
    Cycle aborted = meter.begin_cycle();
    const PhaseScope open = aborted.phase(pause);
    aborted.worker(pause, part, 0).count(5);
    aborted.discard();
  }
  EXPECT_FALSE(meter.statistics().collectors.at(0).cycles);
  meter.begin_cycle().add_worker(pause, part, 1, {at_us(1), at_us(2)}, 7);
  const Statistics statistics = meter.statistics();
  EXPECT_EQ(statistics.phases.at(0).parts.at(0).items, 7);
  EXPECT_FALSE(statistics.phases.at(0).net);
  EXPECT_EQ(statistics.problems.misuses + statistics.problems.over_limit, 0);
}

TEST_F(GivenTimes, AWorkersScopeEndsOnTheThreadThatItWasMovedTo) {
  Cycle cycle = meter.begin_cycle();
  WorkerScope scope = cycle.worker(pause, part, 1);
  scope.count(2);
  std::jthread{[](WorkerScope task) {
                 std::this_thread::sleep_for(std::chrono::milliseconds{2});
                 task.count(3);
               },
               std::move(scope)}
      .join();
  cycle.end_and_keep();
  const WorkerFigures worker = cycle.report().value().phases.at(0).parts.at(0).workers.at(1).value();
  EXPECT_EQ(worker.items, 5);
  EXPECT_GE(worker.time.ns(), 1'900'000);
}

}  // namespace
}  // namespace gcmeter
