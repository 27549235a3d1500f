// The causes that need samples of the scheduler. tests/e2e/test_causes.py has those that a log can reach.
#include "analysis/diagnose/causes.hpp"

#include <gmock/gmock.h>

#include <chrono>

namespace gcmeter::analysis {
namespace {

using namespace std::chrono_literals;
using enum model::Cause;
using std::chrono::milliseconds;
using testing::Contains;
using testing::HasSubstr;

/// Times are summed over the workers.
struct Pause {
  milliseconds user{};
  milliseconds system{};
  milliseconds run_queue{};
  milliseconds termination{};
  milliseconds throttled{};
};

/// A pause of 200 ms, for all of which four workers copy objects or are in termination.
model::Stop stop_of(const Pause& pause) {
  model::StopTimes times{.stopped = WallTime{200ms},
                         .counted = WallTime{200ms},
                         .paused = WallTime{200ms},
                         .busy = WorkerTime{800ms - pause.termination},
                         .workers = 4,
                         .cpu = model::PauseCpu{CpuTime{pause.user}, CpuTime{pause.system}}};
  times.by_phase[model::Work::idle_workers] = WallTime{pause.termination / 4};
  times.by_phase[model::Work::copying] = WallTime{200ms - (pause.termination / 4)};
  return {.stopped = times.stopped,
          .pauses = {{.duration = times.paused, .name = "Pause Young"}},
          .scheduling = model::Scheduling{.window = WallTime{210ms},
                                          .workers = 4,
                                          .cpu = CpuTime{pause.user + pause.system},
                                          .run_queue = WorkerTime{pause.run_queue},
                                          .throttled = WorkerTime{pause.throttled}},
          .times = times};
}

model::Stop explained_in(const model::Stop& stop, const model::Run& run) {
  const model::Evidence none;
  return explained(stop, {run, none.trends, none.account});
}

model::Stop explain(const Pause& pause) {
  return explained_in(stop_of(pause), {});
}

TEST(Causes, StolenTimeIsNotBlamedOnTheCollector) {
  const model::Stop stop = explain({.user = 300ms, .run_queue = 10ms});
  EXPECT_EQ(stop.cause, cpu_starved);
  EXPECT_THAT(stop.evidence, Contains(HasSubstr("neither ran nor waited")));
  EXPECT_EQ(explain({.user = 660ms, .run_queue = 10ms}).cause, gc_work);
}

TEST(Causes, WaitingForAWorkerWhoseCpuWasStolenIsNoImbalance) {
  EXPECT_EQ(explain({.user = 100ms, .termination = 520ms}).cause, cpu_starved);
  EXPECT_EQ(explain({.user = 280ms, .termination = 520ms}).cause, worker_imbalance);
}

TEST(Causes, SamplesSayWhatAStopWaitedFor) {
  EXPECT_EQ(explain({.user = 300ms, .run_queue = 500ms}).cause, cpu_starved);
  EXPECT_EQ(explain({.user = 300ms, .run_queue = 500ms, .throttled = 400ms}).cause, cpu_throttled);
  EXPECT_EQ(explain({.user = 100ms, .system = 280ms}).cause, kernel_time);
  EXPECT_EQ(explain({.user = 40ms, .system = 120ms, .run_queue = 640ms}).cause, cpu_starved);
}

TEST(Causes, TheWaitsOfANeighbourAreNotChargedToAPauseThatHadAllItsCpus) {
  const model::Stop stop = explain({.user = 810ms, .run_queue = 2000ms});
  EXPECT_EQ(stop.cause, gc_work);
  ASSERT_EQ(stop.by_work.size(), 1);
  EXPECT_EQ(stop.by_work[0].name, "copying");
}

TEST(Causes, AStopWithNoSampleWasThrottledIfItsRunWas) {
  model::Stop last = stop_of({.user = 40ms});
  last.scheduling.reset();
  EXPECT_EQ(explained_in(last, {.quota = model::Quota{0.5, WorkerTime{3s}}}).cause, cpu_throttled);
  EXPECT_EQ(explained_in(last, {.quota = model::Quota{0.5, WorkerTime{}}}).cause, cpu_starved);
}

}  // namespace
}  // namespace gcmeter::analysis
