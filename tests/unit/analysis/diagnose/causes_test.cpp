// The rules that need samples of the scheduler. tests/e2e/test_causes.py has those that a log can reach.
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
using testing::Optional;

/// Times are summed over the workers.
struct Pause {
  milliseconds user{};
  milliseconds system{};
  milliseconds run_queue{};
  milliseconds termination{};
  milliseconds throttled{};
  std::int64_t sampled_workers = 4;
};

/// A pause of 200 ms in which four workers, on four CPUs, are timed at 780 ms.
model::Stop stop_of(const Pause& pause) {
  const auto step = [](const char* name, milliseconds sum) {
    return model::Step{.name = name, .workers = model::StepWorkers{.count = 4, .sum = WorkerTime{sum}}};
  };
  model::Stop stop{.stopped = WallTime{200ms}};
  stop.pauses.push_back({
      .duration = WallTime{200ms},
      .name = "Pause Young",
      .cpu = model::PauseCpu{CpuTime{pause.user}, CpuTime{pause.system}},
      .phases = {step("Object Copy", 780ms - pause.termination), step("Termination", pause.termination)},
  });
  stop.scheduling = model::Scheduling{.window = WallTime{210ms},
                                      .workers = pause.sampled_workers,
                                      .cpu = CpuTime{pause.user + pause.system},
                                      .run_queue = WorkerTime{pause.run_queue},
                                      .throttled = WorkerTime{pause.throttled}};
  return stop;
}

model::Stop explained(model::Stop stop, const std::vector<model::Stop>& others) {
  model::Run run;
  run.worst_stops = others;
  run.subject.runtime = model::Runtime::hotspot;
  run.subject.collector = model::Collector::g1;
  run.cpus = 4;
  explain_stop(stop, run);
  return stop;
}

model::Stop explained(const Pause& pause) {
  return explained(stop_of(pause), {});
}

TEST(Causes, StolenTimeIsNotBlamedOnTheCollector) {
  const model::Stop stop = explained({.user = 380ms, .run_queue = 10ms});
  EXPECT_EQ(stop.cause, unknown);
  EXPECT_THAT(stop.evidence, Contains(HasSubstr("neither ran nor waited")));
  EXPECT_THAT(stop.remedy, Optional(HasSubstr("stolen time")));
  EXPECT_EQ(explained({.user = 660ms, .run_queue = 10ms}).cause, gc_work);
}

TEST(Causes, WaitingForAWorkerWhoseCpuWasStolenIsNoImbalance) {
  EXPECT_EQ(explained({.user = 140ms, .termination = 520ms}).cause, unknown);
  EXPECT_EQ(explained({.user = 260ms, .termination = 520ms}).cause, worker_imbalance);
}

TEST(Causes, TimeThatTheKernelAccountsForIsNotTakenAsStolen) {
  EXPECT_EQ(explained({.user = 380ms, .run_queue = 400ms}).cause, cpu_starved);
  EXPECT_EQ(explained({.user = 100ms, .system = 280ms}).cause, kernel_time);
}

TEST(Causes, AStopWithNoSampleLackedItsCpuAsTheOthersDid) {
  model::Stop last = stop_of({.user = 40ms});
  last.scheduling.reset();
  const model::Stop limited = stop_of({.user = 40ms, .run_queue = 700ms, .throttled = 600ms});
  const model::Stop crowded = stop_of({.user = 40ms, .run_queue = 700ms});
  EXPECT_EQ(explained(last, {limited, limited, limited, limited, crowded}).cause, cpu_throttled);
  EXPECT_EQ(explained(last, {limited, limited, crowded, crowded}).cause, cpu_starved);
  EXPECT_EQ(explained(last, {}).cause, cpu_starved);
}

TEST(Causes, WorkersThatWereNotSampledAreNotTakenAsStolen) {
  EXPECT_EQ(explained({.user = 380ms, .sampled_workers = 2}).cause, gc_work);
}

}  // namespace
}  // namespace gcmeter::analysis
