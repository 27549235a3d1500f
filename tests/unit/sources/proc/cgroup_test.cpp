#include "sources/proc/cgroup.hpp"

#include <gmock/gmock.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace gcmeter::sources::proc {
namespace {

using namespace std::chrono_literals;

class Cgroups : public testing::Test {
 protected:
  void SetUp() override { ASSERT_NE(::mkdtemp(root_.data()), nullptr); }
  void TearDown() override { std::filesystem::remove_all(root_); }

  void write(const std::string& name, std::string_view text) const {
    const std::filesystem::path path = root_ + name;
    std::filesystem::create_directories(path.parent_path());
    std::ofstream{path} << text;
  }
  std::string mount(std::string_view shows, std::string_view type) const {
    return fmt::format("22 1 8:1 / / rw - ext4 /dev/sda1 rw\n35 25 0:30 {} {} rw shared:9 - {}\n", shows, root_, type);
  }

 private:
  std::string root_ = testing::TempDir() + "cgroup-XXXXXX";
};

TEST_F(Cgroups, Version2AddsTheThrottlingOfAncestors) {
  write("/pod/cpu.max", "50000 100000\n");
  write("/pod/cpu.stat", "usage_usec 9\nnr_throttled 2\nthrottled_usec 300000\n");
  write("/pod/app/cpu.max", "200000 100000\n");
  write("/pod/app/cpu.stat", "usage_usec 9\nnr_throttled 1\nthrottled_usec 16000\nnr_bursts 0\n");
  const auto limits = CpuLimits::find("0::/pod/app\n", mount("/", "cgroup2 cgroup2 rw")).value();
  EXPECT_EQ(limits.quota(), 0.5);
  EXPECT_EQ(limits.throttled(), WorkerTime{316ms});
}

TEST_F(Cgroups, WithoutALimitNothingIsThrottled) {
  write("/app/cpu.max", "max 100000\n");
  const auto limits = CpuLimits::find("0::/app\n", mount("/", "cgroup2 cgroup2 rw")).value();
  EXPECT_FALSE(limits.quota());
  EXPECT_EQ(limits.throttled(), WorkerTime{});
}

TEST_F(Cgroups, Version1IsFoundWhereAContainerMountsItsOwnPart) {
  write("/cpu.cfs_quota_us", "150000\n");
  write("/cpu.cfs_period_us", "100000\n");
  write("/cpu.stat", "nr_periods 9\nnr_throttled 2\nthrottled_time 7000000\n");
  const auto limits = CpuLimits::find("5:cpuset:/\n4:cpu,cpuacct:/docker/01\n0::/\n",
                                      mount("/docker/01", "cgroup cgroup rw,cpu,cpuacct"))
                          .value();
  EXPECT_EQ(limits.quota(), 1.5);
  EXPECT_EQ(limits.throttled(), WorkerTime{7ms});
}

TEST_F(Cgroups, Version2SplitsWhatCountsAgainstTheTightestMemoryLimit) {
  write("/pod/app/memory.max", "max\n");
  write("/pod/memory.max", "1000\n");
  write("/pod/memory.current", "900\n");
  write("/pod/memory.stat", "anon 400\nfile 450\nkernel 50\nshmem 150\nfile_mapped 7\ninactive_anon 9\n");
  const auto limit = MemoryLimit::find("0::/pod/app\n", mount("/", "cgroup2 cgroup2 rw")).value();
  const model::ContainerMemory use = limit.use(300, 100).value();
  EXPECT_EQ(limit.bytes(), 1000);
  EXPECT_THAT((std::array{use.own, use.other_processes, use.tmpfs, use.page_cache, use.kernel}),
              testing::ElementsAre(400, 100, 50, 300, 50));
}

TEST_F(Cgroups, OneThatIsNotAmongOurMountsIsUnknown) {
  write("/cpu.max", "50000 100000\n");
  EXPECT_FALSE(CpuLimits::find("0::/gone\n", mount("/", "cgroup2 cgroup2 rw")));
  EXPECT_FALSE(CpuLimits::find("0::/pod2\n", mount("/pod", "cgroup2 cgroup2 rw")));
  EXPECT_FALSE(CpuLimits::find("0::/../other\n", mount("/", "cgroup2 cgroup2 rw")));
}

}  // namespace
}  // namespace gcmeter::sources::proc
