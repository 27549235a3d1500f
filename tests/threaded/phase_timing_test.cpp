#include <gcmeter/gcmeter.hpp>
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "puppet.hpp"

namespace gcmeter {
namespace {

using namespace std::chrono_literals;
using std::this_thread::sleep_for;
using testing::HasSubstr;

struct Declared {
  Phases phases;
  CollectorId young = phases.add_collector("Young");
  CollectorId old = phases.add_collector("Old");
  PartId stacks = phases.add_part("Stacks");
  PartId trace = phases.add_part("Trace", {.cumulative = true});
  PhaseId pause = phases.add({.name = "Pause", .kind = Kind::pause});
  PhaseId roots = phases.add({.name = "Roots", .parent = pause, .parts = {stacks, trace}});
  PhaseId mark = phases.add({.name = "Mark", .kind = Kind::concurrent, .parts = {trace}, .aggregates = true});
  PhaseId remark = phases.add({.name = "Remark", .kind = Kind::pause, .parent = mark});
};

class PhaseTiming : public testing::Test, protected Declared {
 protected:
  Meter meter{phases, {.max_workers = 4, .max_open_cycles = 2, .abort_on_misuse = false}};
};

template <class Figures>
PhaseFigures phase_of(const Figures& figures, PhaseId id) {
  const auto found = std::ranges::find(figures.phases, id, &PhaseFigures::id);
  return found == figures.phases.end() ? PhaseFigures{} : *found;
}

template <class Job>
WallTime wall_of(const Job& job) {
  const auto began = std::chrono::steady_clock::now();
  job();
  return WallTime{std::chrono::steady_clock::now() - began};
}

TEST_F(PhaseTiming, APauseHasGrossAndNetTimeAndAnOther) {
  auto cycle = meter.begin_cycle({.collector = old, .cause = "Test\x1b"});
  auto timed = cycle.phase(pause);
  sleep_for(2ms);
  const WallTime around_net = wall_of([&] {
    timed.world_stopped();
    cycle.phase(roots).end();
    sleep_for(1ms);
    timed.world_resuming();
  });
  timed.end();
  cycle.heap(2048, 1024);
  EXPECT_FALSE(cycle.report());
  cycle.end_and_keep();

  const CycleReport report = cycle.report().value();
  const PhaseFigures figures = phase_of(report, pause);
  EXPECT_LE(figures.net.value().total, around_net);
  EXPECT_GE(figures.gross.value(), figures.net->total + WallTime{2ms});
  EXPECT_EQ(figures.other.value() + phase_of(report, roots).net.value().total, figures.net->total);
  EXPECT_EQ(phase_of(report, roots).gross, std::nullopt);
  EXPECT_THAT(report.table(), testing::ContainsRegex("^GC.0. Old .Test.x1b.: .*, heap 2.00 KiB -> 1.00 KiB"));
  EXPECT_EQ(meter.statistics().pauses.value().total, figures.net->total);
  EXPECT_EQ(meter.statistics().utilisation.front().minimum, 0);
}

TEST_F(PhaseTiming, AWorkerThatTookNoPartIsUnsetEvenIfItDidBefore) {
  for (const std::uint32_t worker : {0U, 2U}) {
    auto cycle = meter.begin_cycle();
    cycle.worker(roots, stacks, worker).count(7);
    cycle.end_and_keep();
    const PartFigures part = phase_of(cycle.report().value(), roots).parts.at(0);
    EXPECT_EQ(std::ranges::count(part.workers, true, &std::optional<WorkerFigures>::has_value), 1);
    EXPECT_EQ(part.workers.at(worker).value().items, 7);
    EXPECT_EQ(part.min, part.max);
  }
}

TEST_F(PhaseTiming, BothClocksAgreeWithTheKernel) {
  for (const bool cycle_counter : {true, false}) {
    Meter timer{phases, {.cycle_counter = cycle_counter}};
    auto cycle = timer.begin_cycle();
    WallTime inside;
    const WallTime around = wall_of([&] {
      const auto scope = cycle.worker(roots, stacks, 0);
      inside = wall_of([] { sleep_for(20ms); });
    });
    cycle.end_and_keep();
    const double measured = phase_of(timer.statistics(), roots).workers.value().seconds();
    EXPECT_GE(measured, inside.seconds() * 0.999);
    EXPECT_LE(measured, around.seconds() * 1.001);
  }
}

TEST_F(PhaseTiming, TerminationGoesToItsPhaseAndComesOutOfTheScopeAroundIt) {
  auto cycle = meter.begin_cycle();
  const WallTime around = wall_of([&] {
    const auto tracing = cycle.worker(mark, trace, 1);
    for (int attempt = 0; attempt < 3; ++attempt) {
      const auto waiting = cycle.termination(mark, 1);
      sleep_for(3ms);
    }
  });
  cycle.end_and_keep();
  const PhaseFigures figures = phase_of(meter.statistics(), mark);
  EXPECT_EQ(figures.parts.at(1).name, "Termination");
  EXPECT_EQ(figures.parts.at(1).items, 3);
  EXPECT_GE(figures.parts.at(1).sum.total, WorkerTime{8ms});
  EXPECT_LE(figures.workers.value().seconds(), around.seconds() * 1.001);
  EXPECT_TRUE(phase_of(meter.statistics(), roots).parts.empty());
}

TEST_F(PhaseTiming, TwoPoolsMayNumberTheirWorkersAlike) {
  auto cycle = meter.begin_cycle();
  {
    const auto concurrent = cycle.worker(mark, trace, 0);
    const auto paused = cycle.worker(roots, trace, 0);
    sleep_for(5ms);
  }
  cycle.end();
  EXPECT_GE(phase_of(meter.statistics(), mark).workers.value(), WorkerTime{4ms});
}

TEST_F(PhaseTiming, EntriesOfAnAggregatingPhaseAreOneSampleButEachPauseCounts) {
  {
    const auto cycle = meter.begin_cycle();
    for (int i = 0; i < 3; ++i) {
      const auto marking = cycle.phase(mark);
      cycle.phase(remark).end();
    }
  }
  const Statistics statistics = meter.statistics();
  EXPECT_EQ(phase_of(statistics, remark).net.value().count, 1);
  EXPECT_EQ(statistics.pauses.value().count, 3);
  EXPECT_EQ(statistics.problems.misuses, 0);
}

TEST_F(PhaseTiming, MisusesAreCounted) {
  auto cycle = meter.begin_cycle();
  for (int twice = 0; twice < 2; ++twice) {
    cycle.phase(pause).end();
    cycle.worker(roots, stacks, 0).end();
  }
  cycle.worker(roots, stacks, 4).end();
  cycle.worker(mark, stacks, 0).end();
  cycle.termination(pause, 0).end();
  cycle.phase(PhaseId{99}).end();
  meter.begin_cycle({.collector = CollectorId{2}}).end();
  const auto late = cycle.worker(mark, trace, 0);
  cycle.end_and_keep();
  EXPECT_EQ(meter.problems().misuses, 8);
  EXPECT_THAT(meter.statistics().table(), HasSubstr("Misuses: 8"));
  EXPECT_EQ(meter.statistics().pauses.value().count, 2);
}

TEST(PhaseTimingDeathTest, AMisuseAbortsADebugBuild) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const Declared declared;
  Meter meter{declared.phases, {.abort_on_misuse = true}};
  const auto cycle = meter.begin_cycle();
  cycle.phase(declared.pause).end();
  EXPECT_DEATH(cycle.phase(declared.pause).end(), "misuse: a phase was entered twice");
}

TEST_F(PhaseTiming, AWorkerThatOutlivesItsCycleDoesNotSpoilTheNext) {
  auto cycle = meter.begin_cycle();
  auto late = cycle.worker(mark, trace, 0);
  cycle = {};
  cycle = meter.begin_cycle();
  late.end();
  cycle.end_and_keep();
  EXPECT_TRUE(cycle.report().value().phases.empty());
}

TEST_F(PhaseTiming, ACycleBeyondTheLimitDoesNothingAndIsReported) {
  const std::array open{meter.begin_cycle(), meter.begin_cycle()};
  auto third = meter.begin_cycle();
  third.worker(roots, stacks, 0).end();
  third.end_and_keep();
  EXPECT_FALSE(third.report());
  EXPECT_EQ(meter.problems().over_limit, 1);
}

TEST_F(PhaseTiming, WorkOutsideCyclesAndStallsAreRecorded) {
  meter.phase(mark).end();
  meter.phase(mark).end();
  meter.stall().end();
  const Statistics statistics = meter.statistics();
  EXPECT_EQ(phase_of(statistics, mark).net.value().count, 2);
  EXPECT_EQ(statistics.stalls.value().count, 1);
  EXPECT_FALSE(statistics.pauses || statistics.collectors.at(0).cycles);
}

TEST_F(PhaseTiming, NothingIsRecordedWhileOffOrAfterShutdown) {
  const auto use = [&](const std::function<void()>& in_the_middle) {
    const auto cycle = meter.begin_cycle();
    const auto timed = cycle.phase(pause);
    const auto worker = cycle.worker(roots, stacks, 0);
    const auto stall = meter.stall();
    in_the_middle();
  };
  use([&] { meter.set_enabled(false); });
  use([&] { meter.set_enabled(true); });
  use([] {});
  use([&] { meter.shutdown(); });
  meter.set_enabled(true);
  use([] {});
  const Statistics statistics = meter.statistics();
  EXPECT_EQ(statistics.collectors.at(0).cycles.value().count, 1);
  EXPECT_EQ(statistics.pauses.value().count, 1);
  EXPECT_EQ(statistics.stalls.value().count, 1);
  EXPECT_EQ(statistics.problems.misuses, 0);
}

TEST_F(PhaseTiming, CyclesOverlapWhileOthersReadAndFlush) {
  constexpr int cycles = 200;
  const std::string path = testing::TempDir() + "overlap-" + std::to_string(::getpid()) + ".jfr";
  Meter shared{phases, {.max_workers = 2, .hsperfdata = true, .jfr_path = path}};
  const auto collect = [&](CollectorId collector) {
    tests::Puppet helper;
    for (int i = 0; i < cycles; ++i) {
      const auto cycle = shared.begin_cycle({.collector = collector});
      const auto timed = cycle.phase(pause);
      const auto mine = cycle.worker(roots, trace, 0);
      helper.run([&] { cycle.worker(roots, trace, 1).count(2); });
    }
  };
  {
    const std::jthread reader{[&](const std::stop_token& stop) {
      while (!stop.stop_requested()) EXPECT_FALSE(shared.flush() || shared.statistics().table().empty());
    }};
    const std::array collectors{std::jthread{collect, young}, std::jthread{collect, old}};
  }
  ::unlink(path.c_str());
  const Statistics statistics = shared.statistics();
  EXPECT_EQ(statistics.collectors.at(1).cycles.value().count, cycles);
  EXPECT_EQ(statistics.pauses.value().count, 2 * cycles);
  EXPECT_EQ(phase_of(statistics, roots).parts.at(0).items, 4 * cycles);
  EXPECT_EQ(statistics.problems.dropped_events + statistics.problems.misuses + statistics.problems.over_limit, 0);
}

RC_GTEST_PROP(Statistics, AreTheSumOfTheCycles, (const std::vector<std::vector<std::uint8_t>>& cycles)) {
  const Declared declared;
  Meter meter{declared.phases, {.max_workers = 4, .cycle_counter = false}};
  WorkerTime time;
  std::int64_t items = 0;
  for (const auto& entries : cycles) {
    auto cycle = meter.begin_cycle();
    for (const std::uint8_t entry : entries) {
      cycle.worker(declared.mark, declared.trace, entry % 4U).count(entry);
      items += entry;
    }
    cycle.end_and_keep();
    time += phase_of(cycle.report().value(), declared.mark).workers.value_or(WorkerTime{});
  }
  const PhaseFigures lifetime = phase_of(meter.statistics(), declared.mark);
  RC_ASSERT(lifetime.workers.value_or(WorkerTime{}).ns() == time.ns());
  RC_ASSERT((lifetime.parts.empty() ? 0 : lifetime.parts[0].items) == items);
}

TEST(Declarations, ThatMakeNoSenseAreRefused) {
  Declared declared;
  const std::vector<PhaseOptions> wrong{{.name = "No kind"},
                                        {.name = "", .kind = Kind::pause},
                                        {.name = "Roots", .parent = declared.pause},
                                        {.name = "Inside", .kind = Kind::concurrent, .parent = declared.pause},
                                        {.name = "Orphan", .parent = PhaseId{99}},
                                        {.name = "Part", .kind = Kind::pause, .parts = {PartId{99}}}};
  for (const PhaseOptions& phase : wrong) EXPECT_THROW(declared.phases.add(phase), std::invalid_argument) << phase.name;
  EXPECT_NO_THROW(declared.phases.add({.name = "Roots", .parent = declared.mark}));
}

}  // namespace
}  // namespace gcmeter
