#include "sources/proc/records.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

namespace gcmeter::sources::proc {
namespace {

using namespace std::chrono_literals;

RC_GTEST_PROP(ParseStat, AnyNameLeavesTheFieldsAlone, (const std::string& name)) {
  const Stat stat =
      parse_stat("47 (" + name + ") 9 (\n) S 1 47 47 0 -1 4194304 81 0 0 0 12 3 0 0 20 0 19 0 355 9").value();
  RC_ASSERT(stat.cpu == core::CpuTime{150ms});
  RC_ASSERT(stat.started == 3550ms);
}

TEST(ParseSchedstat, ZerosAreUnknown) {
  EXPECT_EQ(parse_schedstat("610 38 4\n").value().run_queue.ns(), 38);
  EXPECT_FALSE(parse_schedstat("0 0 0\n"));
  EXPECT_FALSE(parse_schedstat(""));
}

TEST(ParseStatus, TakesTheInnermostPidAndTheEffectiveUid) {
  const Status status =
      parse_status("Name:\tjava\nTgid:\t4711\nUid:\t1\t2\t3\t4\nNSpid:\t4711\t80\t1\nVmHWM:\t  10 kB\n");
  EXPECT_EQ(status.inner_pid, 1);
  EXPECT_EQ(status.uid, 2U);
  EXPECT_EQ(status.peak_rss_bytes, 10240);
}

TEST(ParseMapping, KeepsSpacesInThePath) {
  const Mapping mapping =
      parse_mapping("7f00-7f80 rw-s 00000000 fe:00 109    /tmp/hsperfdata_a b/35 (deleted)").value();
  EXPECT_EQ(mapping.path, "/tmp/hsperfdata_a b/35");
  EXPECT_TRUE(mapping.deleted && mapping.permissions == "rw-s");
  EXPECT_EQ(mapping.inode, 109U);
  EXPECT_EQ(parse_mapping("7f00-7f80 rw-p 00000000 00:00 0    [heap]").value().path, "[heap]");
  EXPECT_EQ(parse_mapping("7f00-7f80 ---p 00000000 00:00 0 ").value().path, "");
}

}  // namespace
}  // namespace gcmeter::sources::proc
