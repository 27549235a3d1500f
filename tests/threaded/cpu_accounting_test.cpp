#include <gcmeter/gcmeter.hpp>
#include <gmock/gmock.h>
#include <unistd.h>

#include <atomic>
#include <latch>

#include "puppet.hpp"

namespace gcmeter {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using tests::burn;
using tests::own_cpu;
using tests::Puppet;

/// What the kernel says that a job cost its thread, which is at least what the meter can have seen of it.
template <class Job>
CpuTime cost_of(const Job& job) {
  const CpuTime before = own_cpu();
  job();
  return own_cpu() - before;
}

auto between(std::chrono::milliseconds least, CpuTime most) {
  return testing::AllOf(testing::Ge(CpuTime{least}), testing::Le(most));
}

class CpuAccounting : public testing::Test {
 protected:
  Meter meter{{}, {.max_threads = 8, .abort_on_misuse = false}};
};

TEST_F(CpuAccounting, OnlyTimeInTheGroupCounts) {
  burn(5ms);
  const CpuTime cost = cost_of([&] {
    const auto membership = meter.join(groups::gc_conc_mark);
    burn(5ms);
  });
  burn(5ms);
  const CpuUsage usage = meter.cpu_usage();
  EXPECT_THAT(usage.group(groups::gc_conc_mark).value(), between(5ms, cost));
  EXPECT_EQ(usage.group(groups::gc_service), std::nullopt);
  EXPECT_GE(usage.process().value(), CpuTime{15ms});
  EXPECT_TRUE(usage.complete());
}

TEST(DefaultOptions, EveryThreadCounts) {
  constexpr int threads = 1000;
  Meter meter;
  std::latch all_inside{threads};
  std::atomic<std::int64_t> burnt_ns = 0;
  {
    std::vector<std::jthread> workers;
    workers.reserve(threads);
    for (int i = 0; i < threads; ++i) {
      workers.emplace_back([&, i] {
        const auto membership = meter.join(i % 2 == 0 ? groups::gc_parallel_workers : groups::vm);
        const auto operation = meter.gc_operation();
        all_inside.arrive_and_wait();
        burnt_ns += cost_of([] { burn(200us); }).ns();
      });
    }
  }
  EXPECT_TRUE(meter.cpu_usage().complete());
  EXPECT_EQ(meter.problems().over_limit, 0);
  EXPECT_GE(meter.cpu_usage().gc_total().ns(), burnt_ns);
}

TEST_F(CpuAccounting, AThreadThatExitsWhileJoinedKeepsItsCpuAndFreesItsPlace) {
  std::vector<Membership> never_ended(20);
  for (Membership& membership : never_ended) {
    std::jthread{[&] {
      membership = meter.join(groups::gc_parallel_workers);
      burn(1ms);
    }}.join();
  }
  EXPECT_GE(meter.cpu_usage().gc_threads(), CpuTime{20ms});
  EXPECT_TRUE(meter.cpu_usage().complete());

  // Their places have new owners, which ending them must leave alone.
  const auto membership = meter.join(groups::gc_service);
  never_ended.clear();
  burn(1ms);
  EXPECT_GE(meter.cpu_usage().group(groups::gc_service), CpuTime{1ms});
}

TEST_F(CpuAccounting, AThreadCanBeEnrolledByHandleOrId) {
  Puppet first;
  Puppet second;
  pid_t tid = 0;
  second.run([&] { tid = ::gettid(); });
  const auto by_handle = meter.enroll(groups::conc_dedup, first.handle());
  const auto by_id = meter.enroll_tid(meter.add_group("io", false), tid);
  first.run([] { burn(3ms); });
  second.run([] { burn(6ms); });
  const CpuUsage usage = meter.cpu_usage();
  EXPECT_GE(usage.string_dedup(), CpuTime{3ms});
  EXPECT_EQ(usage.gc_threads(), CpuTime{});
  EXPECT_EQ(usage.gc_total(), usage.string_dedup());
  EXPECT_THAT(usage.table(), testing::ContainsRegex("\n  io +0\\.00[6-9]"));
}

TEST_F(CpuAccounting, AnEnrolledThreadThatExitsKeepsWhatWasSeenAndIsReported) {
  Membership membership;
  pid_t tid = 0;
  {
    Puppet thread;
    membership = meter.enroll(groups::gc_service, thread.handle());
    thread.run([&] {
      tid = ::gettid();
      burn(3ms);
    });
    meter.update(groups::gc_service);
  }
  while (::tgkill(::getpid(), tid, 0) == 0) std::this_thread::yield();
  meter.update();
  EXPECT_GE(meter.cpu_usage().gc_total(), CpuTime{3ms});
  EXPECT_FALSE(meter.cpu_usage().complete());
  EXPECT_EQ(meter.problems().unreadable_clocks, 1);
}

TEST_F(CpuAccounting, AClockThatCannotBeReadIsNotZero) {
  EXPECT_FALSE(meter.enroll_tid(groups::gc_service, ::getppid()));
  const CpuUsage usage = meter.cpu_usage();
  EXPECT_EQ(usage.group(groups::gc_service), std::nullopt);
  EXPECT_THAT(usage.table(), testing::ContainsRegex("Service thread +- +- +-"));
  EXPECT_THAT(usage.table(), HasSubstr("could not be read: 1"));
}

TEST_F(CpuAccounting, NestedOperationsOfTheVmThreadCountOnce) {
  const auto membership = meter.join(groups::vm);
  burn(4ms);
  const CpuTime cost = cost_of([&] {
    const auto outer = meter.gc_operation();
    const auto inner = meter.gc_operation();
    burn(5ms);
  });
  const CpuUsage usage = meter.cpu_usage();
  EXPECT_THAT(usage.gc_operations(), between(5ms, cost));
  EXPECT_EQ(usage.gc_total(), usage.gc_operations());
  EXPECT_GE(usage.vm_thread().value(), CpuTime{4ms} + usage.gc_operations());
}

TEST_F(CpuAccounting, AnOperationAndAGcGroupNeverChargeTheSameTime) {
  const CpuTime cost = cost_of([&] {
    auto before_joining = meter.gc_operation();
    burn(3ms);
    const auto membership = meter.join(groups::gc_service);
    burn(3ms);
    before_joining.end();
    const auto after_joining = meter.gc_operation();
    burn(3ms);
  });
  EXPECT_THAT(meter.cpu_usage().gc_total(), between(9ms, cost));
}

TEST_F(CpuAccounting, AThreadMayJoinAndLeaveAroundOrInsideAnOperation) {
  const CpuTime cost = cost_of([&] {
    auto membership = meter.join(groups::gc_service);
    const auto charged = meter.gc_operation();
    burn(3ms);
    membership.end();
    burn(3ms);
    membership = meter.join(groups::gc_parallel_workers);
    burn(3ms);
    membership.end();
    burn(3ms);
  });
  EXPECT_THAT(meter.cpu_usage().gc_total(), between(12ms, cost));
}

TEST_F(CpuAccounting, AnOperationThatIsOpenAtShutdownMakesTheTotalALowerBound) {
  const auto charged = meter.gc_operation();
  meter.shutdown();
  EXPECT_FALSE(meter.cpu_usage().complete());
}

TEST_F(CpuAccounting, AThreadIsInOneGroupAtATime) {
  const auto membership = meter.join(groups::gc_service);
  EXPECT_FALSE(meter.enroll(groups::gc_conc_mark, ::pthread_self()));
  EXPECT_FALSE(meter.join(GroupId{31}));
  EXPECT_EQ(meter.problems().misuses, 2);
}

TEST_F(CpuAccounting, AThreadBeyondTheLimitIsReported) {
  std::array<Puppet, 9> threads;
  std::vector<Membership> memberships;
  memberships.reserve(threads.size());
  for (Puppet& thread : threads) memberships.push_back(meter.enroll(groups::gc_service, thread.handle()));
  EXPECT_EQ(meter.problems().over_limit, 1);
  EXPECT_FALSE(meter.cpu_usage().complete());
}

TEST_F(CpuAccounting, GroupNamesAreChecked) {
  for (const char* name : {"", "vm", "application", "gc_operations", "a.b", "a_name_that_is_longer_than_31_bytes"}) {
    EXPECT_THROW(meter.add_group(name, true), std::invalid_argument) << name;
  }
}

TEST_F(CpuAccounting, TimeWhileOffOrAfterShutdownIsNotCounted) {
  Membership membership;
  CpuTime on = cost_of([&] {
    membership = meter.join(groups::gc_service);
    burn(2ms);
    meter.set_enabled(false);
  });
  burn(5ms);
  on += cost_of([&] {
    meter.set_enabled(true);
    burn(2ms);
    meter.shutdown();
  });
  burn(5ms);
  membership.end();
  EXPECT_THAT(meter.cpu_usage().gc_total(), between(4ms, on));
  EXPECT_FALSE(meter.cpu_usage().complete());
}

TEST_F(CpuAccounting, UpdatesAtOnceLoseNothingAndCountNothingTwice) {
  std::atomic<std::int64_t> at_least = 0;
  std::atomic<std::int64_t> at_most = 0;
  const auto work = [&] {
    for (int round = 0; round < 100; ++round) {
      at_most += cost_of([&] {
                   const auto membership = meter.join(round % 2 == 0 ? groups::gc_conc_mark : groups::gc_service);
                   at_least += cost_of([&] {
                                 burn(200us);
                                 meter.update();
                               }).ns();
                 }).ns();
    }
  };
  const auto watch = [&](const std::stop_token& stop) {
    for (CpuTime last; !stop.stop_requested();) {
      const CpuTime now = meter.cpu_usage().gc_total();
      EXPECT_GE(now, std::exchange(last, now));
    }
  };
  {
    const std::array watchers{std::jthread{watch}, std::jthread{watch}};
    const std::array workers{std::jthread{work}, std::jthread{work}, std::jthread{work}};
  }
  EXPECT_GE(meter.cpu_usage().gc_total().ns(), at_least);
  EXPECT_LE(meter.cpu_usage().gc_total().ns(), at_most);
  EXPECT_TRUE(meter.cpu_usage().complete());
  EXPECT_EQ(meter.problems().misuses, 0);
}

}  // namespace
}  // namespace gcmeter
