#include "core/text.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <algorithm>

#include "core/cpu_table.hpp"

namespace gcmeter::core {
namespace {

using namespace std::chrono_literals;

TEST(Printable, KeepsOrdinaryText) {
  EXPECT_EQ(printable("GC Thread#0 größe 日本"), "GC Thread#0 größe 日本");
}

TEST(Printable, EscapesWhatATerminalWouldObey) {
  EXPECT_EQ(printable("a\nb\x1b[2J"), "a\\x0ab\\x1b[2J");
  EXPECT_EQ(printable("\xc2\x9b"), "\\xc2\\x9b");
  EXPECT_EQ(printable("\xc0\x8a"), "\\xc0\\x8a");
  EXPECT_EQ(printable("cut \xe6\x97"), "cut \\xe6\\x97");
}

RC_GTEST_PROP(Printable, HasNoControlCharacterAndIsStable, (const std::string& text)) {
  const std::string safe = printable(text);
  RC_ASSERT(std::ranges::none_of(safe, [](unsigned char byte) { return byte < 0x20 || byte == 0x7F; }));
  RC_ASSERT(printable(safe) == safe);
}

RC_GTEST_PROP(Shorten, NeverExceedsTheWidthOrCutsACharacter, (const std::string& text)) {
  const auto width = *rc::gen::inRange<std::size_t>(3, 40);
  const std::string shown = shorten(printable("日" + text + "本"), width);
  RC_ASSERT(columns(shown) <= width);
  RC_ASSERT(printable(shown) == shown);
}

TEST(Units, SuitTheValue) {
  EXPECT_EQ(duration_text(412), "412 ns");
  EXPECT_EQ(duration_text(3'214'000), "3.21 ms");
  EXPECT_EQ(duration_text(999'700'000), "1.00 s");
  EXPECT_EQ(duration_text(4'000'000'000'000), "1h 6m");
  EXPECT_EQ(duration_text(599'000'000'000), "599 s");
  EXPECT_EQ(duration_text(726'000'000'000), "12m 6s");
  EXPECT_EQ(duration_text(86'460'000'000'000), "1d");
  EXPECT_EQ(moment_text(200'009'000'000'000), "2d 7h 33m 29s");
  EXPECT_EQ(size_text(3LL << 29U), "1.50 GiB");
}

TEST(Percent, NeverRoundsToABelievableZero) {
  EXPECT_EQ(percent(0.0001), "<0.1");
  EXPECT_EQ(percent(0), "0.0");
  EXPECT_EQ(percent(std::nullopt), "-");
}

TEST(CpuTable, GivesSecondsPercentAndCpus) {
  const std::vector<CpuRow> rows{{0, "Process", CpuTime{3s}}, {1, "Known", CpuTime{750ms}}, {1, "Unknown", {}}};
  EXPECT_EQ(cpu_table(rows, WallTime{2s}),
            "                                        CPU seconds  % of process  CPUs used\n"
            "Process                                       3.000         100.0       1.50\n"
            "  Known                                       0.750          25.0       0.38\n"
            "  Unknown                                         -             -          -\n");
}

}  // namespace
}  // namespace gcmeter::core
