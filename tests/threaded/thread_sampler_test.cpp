#include "sources/proc/thread_sampler.hpp"

#include <gtest/gtest.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <atomic>
#include <ctime>
#include <future>
#include <thread>

namespace gcmeter::sources::proc {
namespace {

using namespace std::chrono_literals;

/// A thread of this process that does one job at a time.
class Puppet {
 public:
  Puppet() = default;
  Puppet(const Puppet&) = delete;
  Puppet& operator=(const Puppet&) = delete;
  ~Puppet() { work_as(nullptr); }

  /// Returns once the thread has taken the name and used 10 ms. No name ends it.
  void work_as(const char* name) {
    name_ = name;
    busy_ = true;
    busy_.notify_all();
    busy_.wait(true);
  }

 private:
  static std::chrono::nanoseconds own_cpu() {
    timespec time{};
    ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return std::chrono::seconds{time.tv_sec} + std::chrono::nanoseconds{time.tv_nsec};
  }

  void serve() {
    for (bool more = true; more;) {
      busy_.wait(false);
      more = name_ != nullptr;
      if (more) ::prctl(PR_SET_NAME, name_);
      for (const auto until = own_cpu() + 10ms; own_cpu() < until;) {
      }
      busy_ = false;
      busy_.notify_all();
    }
  }

  const char* name_ = nullptr;
  std::atomic<bool> busy_ = false;
  std::jthread thread_{[this] { serve(); }};
};

class ThreadSamplerTest : public testing::Test {
 protected:
  std::vector<model::ThreadUsage> sample(bool fully = true) {
    fully ? sampler.list_all(self) : sampler.list_newest(self);
    sampler.read(self);
    sampler.accept();
    return sampler.usage();
  }

  Process self = Process::open(::getpid()).value();
  ThreadSampler sampler{
      [](std::string_view name) { return name == "gc" ? std::optional<std::size_t>{0} : std::nullopt; }};
};

TEST_F(ThreadSamplerTest, AThreadThatNamesItselfLateBringsItsEarlierTime) {
  Puppet thread;
  thread.work_as("creator");
  EXPECT_TRUE(sample(false).empty());
  thread.work_as("gc");
  EXPECT_GE(sample(false).at(0).cpu, core::CpuTime{20ms});
}

TEST_F(ThreadSamplerTest, AThreadThatDropsAnInheritedNameTakesItsTimeAway) {
  Puppet thread;
  thread.work_as("gc");
  EXPECT_EQ(sample().size(), 1U);
  thread.work_as("application");
  EXPECT_TRUE(sample().empty());
}

TEST_F(ThreadSamplerTest, AThreadThatExitsKeepsItsTime) {
  {
    Puppet thread;
    thread.work_as("gc");
    sample();
  }
  EXPECT_GE(sample().at(0).cpu, core::CpuTime{10ms});
}

TEST_F(ThreadSamplerTest, AReadingThatIsNotAcceptedDoesNotCount) {
  Puppet thread;
  thread.work_as("gc");
  const core::CpuTime accepted = sample().at(0).cpu;
  thread.work_as("gc");
  sampler.read(self);
  EXPECT_EQ(sampler.usage().at(0).cpu, accepted);
}

}  // namespace
}  // namespace gcmeter::sources::proc
