#include <gmock/gmock.h>

#include "jvm_image.hpp"

namespace gcmeter::sources::memory {
namespace {

TEST(JvmMemory, EveryOffsetComesFromTheTables) {
  for (const bool is_modern : {false, true})
    EXPECT_EQ(JvmImage::read_all(JvmImage{is_modern}), "counters MaxHeapSize=4096 late-one a.B.c") << is_modern;
}

TEST(JvmMemory, AListOfThreadsThatRunsInACircleNamesNone) {
  JvmImage image{false};
  // The thread begins with its state and the end of the list, and then comes a pointer.
  const std::array<std::uint64_t, 2> start{8, 0};
  std::size_t circles = 0;
  for (std::size_t at = 0; at < image.used; at += 8) {
    if (std::memcmp(&image.bytes[at], start.data(), sizeof start) != 0 ||
        image.pointer(JvmImage::base + at + 16) < JvmImage::base)
      continue;
    JvmImage looped = image;
    const Address itself = JvmImage::base + at;
    std::memcpy(&looped.bytes[at + 8], &itself, sizeof itself);
    circles += JvmImage::read_all(looped) == "counters MaxHeapSize=4096 " ? 1U : 0U;
  }
  EXPECT_GE(circles, 1U);
}

}  // namespace
}  // namespace gcmeter::sources::memory
