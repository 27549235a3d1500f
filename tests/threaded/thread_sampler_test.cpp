#include "sources/proc/thread_sampler.hpp"

#include <gtest/gtest.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "puppet.hpp"

namespace gcmeter::sources::proc {
namespace {

using namespace std::chrono_literals;

using tests::Puppet;

void work_as(Puppet& thread, const char* name) {
  thread.run([name] {
    ::prctl(PR_SET_NAME, name);
    tests::burn(10ms);
  });
}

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
  work_as(thread, "creator");
  EXPECT_TRUE(sample(false).empty());
  work_as(thread, "gc");
  EXPECT_GE(sample(false).at(0).cpu, core::CpuTime{20ms});
}

TEST_F(ThreadSamplerTest, AThreadThatDropsAnInheritedNameTakesItsTimeAway) {
  Puppet thread;
  work_as(thread, "gc");
  EXPECT_EQ(sample().size(), 1U);
  work_as(thread, "application");
  EXPECT_TRUE(sample().empty());
}

TEST_F(ThreadSamplerTest, AThreadThatExitsKeepsItsTime) {
  {
    Puppet thread;
    work_as(thread, "gc");
    sample();
  }
  EXPECT_GE(sample().at(0).cpu, core::CpuTime{10ms});
}

TEST_F(ThreadSamplerTest, AReadingThatIsNotAcceptedDoesNotCount) {
  Puppet thread;
  work_as(thread, "gc");
  const core::CpuTime accepted = sample().at(0).cpu;
  work_as(thread, "gc");
  sampler.read(self);
  EXPECT_EQ(sampler.usage().at(0).cpu, accepted);
}

}  // namespace
}  // namespace gcmeter::sources::proc
