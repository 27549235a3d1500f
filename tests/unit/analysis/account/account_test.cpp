#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <array>
#include <numeric>
#include <set>

#include "analysis/diagnose/conclude.hpp"
#include "analysis/events/live_set.hpp"
#include "analysis/events/run_builder.hpp"
#include "analysis/events/stalls.hpp"

namespace gcmeter::analysis {
namespace {

WallTime any_time(std::int64_t most_ms) {
  return WallTime::from_ns(*rc::gen::resize(100, rc::gen::inRange<std::int64_t>(0, most_ms * 1'000'000)));
}

WallTime sum_of(const std::vector<model::CostRow>& rows) {
  return std::transform_reduce(rows.begin(), rows.end(), WallTime{}, std::plus{},
                               [](const auto& row) { return row.time; });
}

/// Its phases and CPU times need not make any sense.
WallTime add_any_pause(RunBuilder& builder, model::Names& names, model::Stamp& now) {
  const auto phase_names = std::array{"Object Copy", "Termination", "Ext Root Scanning", "Ref Proc", "Other"};
  model::PauseEvent pause{.duration = any_time(300), .name = names.intern("Pause Young")};
  pause.end = now = now.plus(pause.duration);
  pause.is_full = *rc::gen::arbitrary<bool>();
  if (*rc::gen::arbitrary<bool>())
    pause.cpu = {CpuTime::from_ns(any_time(900).ns()), CpuTime::from_ns(any_time(300).ns())};
  if (*rc::gen::arbitrary<bool>()) pause.logging = any_time(400);
  builder.on_time(now);
  builder.on_pause(pause);
  std::vector<model::PhaseRow> rows{{.name = pause.name, .net = pause.duration}};
  for (int left = *rc::gen::inRange(0, 8); left > 0; --left) {
    model::PhaseRow row{.name = names.intern(*rc::gen::elementOf(phase_names)),
                        .depth = *rc::gen::inRange<std::size_t>(1, rows.back().depth + 2)};
    if (*rc::gen::arbitrary<bool>()) {
      row.workers = {*rc::gen::inRange<std::int64_t>(1, 9), any_time(900).ns(), 0, any_time(300).ns()};
    } else {
      row.net = any_time(200);
    }
    rows.push_back(row);
  }
  builder.on_phases({.end = now, .rows = rows});
  return pause.duration;
}

RC_GTEST_PROP(Account, BothAxesAddUpToAllStoppedTime, ()) {
  model::Names names;
  const RunBuilder::Setting setting;
  RunBuilder builder{setting, {}};
  builder.on_runtime(model::Runtime::hotspot);
  model::Stamp now{.uptime = 0};
  builder.on_time(now);
  WallTime stopped;
  // More than are kept as the worst, so that both ways into the account are taken.
  for (int stops = *rc::gen::resize(100, rc::gen::inRange(1, 60)); stops > 0; --stops) {
    const WallTime reach = any_time(100);
    now = now.plus(reach + WallTime{std::chrono::seconds{2}});
    const WallTime length = reach + add_any_pause(builder, names, now) + any_time(5);
    builder.on_stop({.end = now, .stopped = length, .reach = reach});
    stopped += length;
  }
  const model::Run run = finished(builder.snapshot({.subject = {.runtime = model::Runtime::hotspot}}).run);
  const model::Costs costs = run.costs.value();
  RC_ASSERT(costs.stopped.ns() == stopped.ns());
  RC_ASSERT(sum_of(costs.by_reason).ns() == stopped.ns());
  RC_ASSERT(sum_of(costs.by_work).ns() == stopped.ns());
  for (const model::Stop& stop : run.worst_stops) RC_ASSERT(sum_of(stop.by_work).ns() == stop.stopped.ns());
  for (const model::Finding& finding : run.diagnosis.findings) RC_ASSERT(finding.cost.ns() <= stopped.ns());
}

RC_GTEST_PROP(Stalls, TheTimeThatTheyCoverIsThatOfTheirUnion, ()) {
  StallFigures stalls;
  std::set<int> covered;
  int end = 100;
  for (int left = *rc::gen::inRange(1, 50); left > 0; --left) {
    end += *rc::gen::resize(100, rc::gen::inRange(0, 20));
    const int length = *rc::gen::resize(100, rc::gen::inRange(1, 40));
    stalls.add(WallTime::from_ns(end), WallTime::from_ns(length), WallTime::from_ns(length));
    for (int at = end - length; at < end; ++at) covered.insert(at);
  }
  RC_ASSERT(stalls.finish({}).value().covered.value().ns() == std::ssize(covered));
}

/// A negative number is what a collection of the whole heap left.
std::optional<std::int64_t> bound_after(std::initializer_list<std::int64_t> collections) {
  LiveSet live;
  for (const std::int64_t left : collections) left < 0 ? live.add_whole(-left, {}) : live.add_partial(left);
  return live.bound();
}

TEST(LiveSet, IsThatOfTheTimeWhenMostWasAlive) {
  EXPECT_EQ(bound_after({-100, -700, -110}), 700);
  EXPECT_EQ(bound_after({-100, 120, 140}), 140);
}

TEST(LiveSet, GarbageThatComesAgainAndAgainDoesNotHideIt) {
  EXPECT_EQ(bound_after({300, 800, 900, -100, 400, 850, 900, -110, 500}), 110);
}

TEST(LiveSet, IsUnknownAfterAPeakThatNoCollectionLookedAt) {
  EXPECT_EQ(bound_after({200, 500}), std::nullopt);
  EXPECT_EQ(bound_after({-60, 200, 500}), std::nullopt);
  EXPECT_EQ(bound_after({200, 500, 500, -5}), std::nullopt);
}

}  // namespace
}  // namespace gcmeter::analysis
