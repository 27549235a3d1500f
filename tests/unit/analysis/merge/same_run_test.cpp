#include "analysis/merge/same_run.hpp"

#include <gmock/gmock.h>

#include <chrono>

namespace gcmeter::analysis {
namespace {

using namespace std::chrono_literals;
constexpr int collections = 10;

enum class Form : std::uint8_t { dates, uptimes, dates_without_ids };

/// Pauses of 10 ms, one a second, each stamped later by what `lateness` gives for its id.
PauseMarks marks(auto lateness, Form form = Form::dates, int count = collections) {
  PauseMarks all;
  for (int id = 0; id < count; ++id) {
    const std::chrono::nanoseconds end = (1s * (id + 1)) + lateness(id);
    all.add({.end = form == Form::uptimes ? model::Stamp{.uptime = end.count()} : model::Stamp{.epoch = end.count()},
             .duration = WallTime{10ms},
             .gc_id = form == Form::dates_without_ids ? std::nullopt : std::optional<std::int64_t>{id}});
  }
  return all;
}

std::chrono::milliseconds on_time(int /*id*/) {
  return 0ms;
}

TEST(PauseMarks, OneLateStampDoesNotPartARun) {
  const PauseMarks recording = marks(on_time);
  for (int late = 0; late < collections; ++late) {
    const PauseMarks log = marks([late](int id) { return id == late ? 25ms : 20ms; });
    EXPECT_EQ(log.agree_with(recording, false), true) << "collection " << late;
  }
}

TEST(PauseMarks, PausesThatDriftApartOrAreFarApartAreOfTwoRuns) {
  const PauseMarks recording = marks(on_time);
  EXPECT_EQ(marks([](int id) { return 8ms * id; }).agree_with(recording, false), false);
  EXPECT_EQ(marks([](int id) { return 7ms * (id % 2); }).agree_with(recording, false), false);
  EXPECT_EQ(marks([](int) { return 200ms; }).agree_with(recording, false), false);
}

TEST(PauseMarks, TicksMayBeSlowOrFastForHours) {
  for (const int count : {collections, 20'000}) {
    for (const auto each_second : {2400us, -2400us}) {
      const PauseMarks log = marks([=](int id) { return each_second * id; }, Form::dates, count);
      EXPECT_EQ(log.agree_with(marks(on_time, Form::dates, count), false), true) << count;
    }
  }
}

TEST(PauseMarks, TicksMayBeginAfterTheUptimeOfALog) {
  const PauseMarks recording = marks(on_time, Form::uptimes);
  const PauseMarks log = marks([](int) { return 2s; }, Form::uptimes);
  EXPECT_EQ(log.agree_with(recording, false), true);
  EXPECT_EQ(log.agree_with(recording, true), false);
  EXPECT_EQ(marks([](int) { return 20s; }, Form::uptimes).agree_with(recording, false), false);
}

TEST(PauseMarks, ALogWithoutIdsMatchesByDates) {
  const PauseMarks recording = marks(on_time);
  const PauseMarks log = marks([](int id) { return 2ms * id; }, Form::dates_without_ids);
  EXPECT_EQ(log.agree_with(recording, false), true);
  EXPECT_EQ(recording.agree_with(log, false), true);
  EXPECT_EQ(marks([](int) { return 300ms; }, Form::dates_without_ids).agree_with(recording, false), std::nullopt);
}

RecordedRun file_of(model::SourceKind kind, std::chrono::nanoseconds jvm_start) {
  const bool has_pauses = kind != model::SourceKind::hsperfdata;
  const auto of_kind = kind == model::SourceKind::gclog ? RecordedRun::From::log : RecordedRun::From::recording;
  return {.run = {{.sources = {{.kind = kind}},
                   .start_time = std::chrono::system_clock::time_point{jvm_start},
                   .wall = WallTime{5s},
                   .pauses = model::Pauses{.count = collections},
                   .fingerprint = {std::chrono::system_clock::time_point{jvm_start}}}},
          .from = has_pauses ? of_kind : RecordedRun::From::summary,
          .start_is_rough = kind == model::SourceKind::jfr,
          .marks = has_pauses ? marks(on_time) : PauseMarks{}};
}

TEST(DistinctRuns, CountersMatchByTheStartThatOnlyTheLogKnows) {
  const RecordedRun recording = file_of(model::SourceKind::jfr, 400ms);
  const RecordedRun log = file_of(model::SourceKind::gclog, 0ms);
  const RecordedRun counters = file_of(model::SourceKind::hsperfdata, 0ms);
  EXPECT_EQ(distinct_runs({recording, log, counters}).size(), 1);
  EXPECT_EQ(distinct_runs({log, recording, counters}).size(), 1);
}

TEST(DistinctRuns, ARecordingThatBeganLaterIsInDoubtOnlyIfTheOtherJvmWasAlive) {
  const RecordedRun counters = file_of(model::SourceKind::hsperfdata, 0ms);
  const auto during = distinct_runs({counters, file_of(model::SourceKind::jfr, 400ms)});
  ASSERT_EQ(during.size(), 2);
  EXPECT_EQ(during[0].warnings.size() + during[1].warnings.size(), 1);
  const auto after = distinct_runs({counters, file_of(model::SourceKind::jfr, 6s)});
  ASSERT_EQ(after.size(), 2);
  EXPECT_EQ(after[0].warnings.size() + after[1].warnings.size(), 0);
}

}  // namespace
}  // namespace gcmeter::analysis
