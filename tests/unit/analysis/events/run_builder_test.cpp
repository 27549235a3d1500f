#include "analysis/events/run_builder.hpp"

#include <gmock/gmock.h>

#include "analysis/events/run_collector.hpp"

namespace gcmeter::analysis {
namespace {

void add_pause_at(model::EventSink& sink, model::Name name, std::int64_t second, std::int64_t length_ms) {
  const model::Stamp end{.uptime = second * 1'000'000'000};
  sink.on_time(end);
  sink.on_pause({.end = end, .duration = WallTime{std::chrono::milliseconds{length_ms}}, .name = name});
}

TEST(RunBuilder, ASnapshotChangesNothingThatFollows) {
  model::Names names;
  const RunBuilder::Setting setting;
  RunBuilder builder{setting, {}};
  add_pause_at(builder, names.intern("Pause"), 1, 10);
  EXPECT_EQ(builder.snapshot({}).run.pauses.value().count, 1);

  // The pause was still waiting for its safepoint.
  builder.on_stop({.end = {.uptime = 1'000'000'000}, .stopped = WallTime{std::chrono::milliseconds{12}}});
  const model::Run later = builder.snapshot({}).run;
  ASSERT_EQ(later.worst_stops.size(), 1);
  EXPECT_EQ(later.worst_stops[0].stopped, WallTime{std::chrono::milliseconds{12}});
  EXPECT_EQ(later.worst_stops[0].pauses.size(), 1);
}

TEST(RunCollector, RunsMayBeInterleaved) {
  model::Names names;
  RunCollector collector;
  const auto first = collector.begin_run();
  const auto second = collector.begin_run();
  for (std::int64_t at = 1; at <= 3; ++at) {
    add_pause_at(*first, names.intern("Pause"), at, 10);
    add_pause_at(*second, names.intern("Pause"), at + 100, 20);
  }
  second->on_run_end({});
  first->on_run_end({});
  const std::vector<RecordedRun> runs = collector.take_runs();
  ASSERT_EQ(runs.size(), 2);
  EXPECT_EQ(runs[0].run.pauses.value().total, WallTime{std::chrono::milliseconds{60}});
  EXPECT_EQ(runs[1].run.pauses.value().total, WallTime{std::chrono::milliseconds{30}});
}

}  // namespace
}  // namespace gcmeter::analysis
