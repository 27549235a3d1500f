#include "runtimes/hotspot/stop_finder.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <span>

namespace gcmeter::runtimes::hotspot {
namespace {

constexpr std::int64_t one_ms = 1'000'000;

struct PlannedStop {
  std::int64_t idle_before, reach, young, full;
};

/// The counters at a moment, of a JVM that has these stops. Each lasts 50 us beyond its pauses.
CounterReading counters_at(std::span<const PlannedStop> stops, std::int64_t now) {
  CounterReading reading;
  std::int64_t at = 0;
  for (const PlannedStop& stop : stops) {
    at += stop.idle_before;
    if (at > now) break;
    ++reading.safepoints.begun;
    at += stop.reach;
    if (at > now) break;
    reading.safepoints.reach += stop.reach;
    for (const auto& [slot, length] : {std::pair{reading.slots.data(), stop.young}, {&reading.slots[1], stop.full}}) {
      if (length == 0) continue;
      ++slot->begun;
      slot->entry = ++at;
      at += length;
      if (at > now) return reading;
      slot->exit = at;
      slot->time += length;
    }
    at += 50'000;
    if (at > now) break;
    reading.safepoints.time += stop.young + stop.full + 50'000;
  }
  return reading;
}

struct Polled {
  std::vector<model::polled::Pause> pauses{};
  std::vector<model::polled::Stop> stops{};
  CounterReading last;
};

Polled poll_every(std::int64_t interval, std::span<const PlannedStop> stops) {
  StopFinder finder{{model::Collector::serial}, {}};
  std::int64_t end = 2 * interval;
  for (const PlannedStop& stop : stops) end += stop.idle_before + stop.reach + stop.young + stop.full + one_ms;
  std::vector<model::polled::Event> events;
  for (std::int64_t now = interval; now <= end; now += interval)
    finder.add(counters_at(stops, now), {now - interval, now}, events);
  Polled found{.last = counters_at(stops, end)};
  for (const model::polled::Event& event : events) {
    if (const auto* pause = std::get_if<model::polled::Pause>(&event)) found.pauses.push_back(*pause);
    if (const auto* stop = std::get_if<model::polled::Stop>(&event)) found.stops.push_back(*stop);
  }
  return found;
}

std::vector<PlannedStop> any_stops(std::int64_t least_idle) {
  std::vector<PlannedStop> stops(*rc::gen::inRange<std::size_t>(1, 40));
  const auto up_to = [](std::int64_t most) {
    return *rc::gen::resize(100, rc::gen::inRange<std::int64_t>(1000, most));
  };
  for (PlannedStop& stop : stops) {
    stop = {least_idle + up_to(8 * one_ms), up_to(*rc::gen::element(one_ms / 10, 80 * one_ms)),
            *rc::gen::element(0, 1, 1) * up_to(*rc::gen::element(one_ms, 40 * one_ms)),
            *rc::gen::element(0, 0, 1) * up_to(90 * one_ms)};
  }
  return stops;
}

RC_GTEST_PROP(StopFinder, StopsThatLieApartAreFoundExactly, ()) {
  const std::vector<PlannedStop> stops = any_stops(10 * one_ms);
  const Polled found = poll_every(10 * one_ms, stops);
  RC_ASSERT(found.stops.size() == stops.size());
  std::vector<std::int64_t> pauses;
  for (std::size_t i = 0; i < stops.size(); ++i) {
    RC_ASSERT(found.stops[i].reach == stops[i].reach);
    RC_ASSERT(found.stops[i].duration == stops[i].reach + stops[i].young + stops[i].full + 50'000);
    pauses.insert(pauses.end(), {stops[i].young, stops[i].full});
  }
  std::erase(pauses, 0);
  RC_ASSERT(std::ranges::equal(pauses, found.pauses, {}, {}, &model::polled::Pause::duration));
}

RC_GTEST_PROP(StopFinder, CrowdedStopsKeepTheirSums, ()) {
  const Polled found = poll_every(*rc::gen::element(10 * one_ms, 200 * one_ms), any_stops(0));
  std::int64_t paused = 0;
  std::int64_t stopped = 0;
  for (const model::polled::Pause& pause : found.pauses) paused += pause.duration;
  for (const model::polled::Stop& stop : found.stops) stopped += stop.duration;
  RC_ASSERT(std::ssize(found.pauses) == found.last.slots[0].begun + found.last.slots[1].begun);
  RC_ASSERT(paused == found.last.slots[0].time + found.last.slots[1].time);
  RC_ASSERT(stopped == found.last.safepoints.time + found.last.safepoints.reach);
}

RC_GTEST_PROP(StopFinder, NoLowerBoundIsAboveTheLongestStop, ()) {
  const std::vector<PlannedStop> stops = any_stops(0);
  std::int64_t longest = 0;
  for (const PlannedStop& stop : stops) longest = std::max(longest, stop.reach + stop.young + stop.full + 50'000);
  for (const model::polled::Stop& stop : poll_every(*rc::gen::element(10 * one_ms, 200 * one_ms), stops).stops)
    RC_ASSERT(stop.at_least <= longest);
}

TEST(StopFinder, TheWaitForTheNextSafepointIsNotInALowerBound) {
  // The reading at 30 ms has the end of the first stop, and the wait for the second.
  const std::array stops{PlannedStop{one_ms, 0, 25 * one_ms, 0}, PlannedStop{one_ms, one_ms, 20 * one_ms, 0}};
  const std::int64_t at_least = poll_every(10 * one_ms, stops).stops.at(0).at_least;
  EXPECT_GE(at_least, 25 * one_ms);
  EXPECT_LE(at_least, (25 * one_ms) + 50'000);
}

TEST(StopFinder, AWaitIsCertainOnlyUntilTheThreadsHaveArrived) {
  const std::array stops{PlannedStop{5 * one_ms, 30 * one_ms, 20 * one_ms, 0}};
  StopFinder finder{{model::Collector::serial}, {}};
  std::vector<model::polled::Event> events;
  for (std::int64_t ms = 0; ms <= 70; ms += 10) {
    finder.add(counters_at(stops, ms * one_ms), {(ms - 10) * one_ms, ms * one_ms}, events);
    EXPECT_EQ(finder.wait() == StopFinder::Wait::certain, ms >= 10 && ms <= 30) << ms;
  }
}

TEST(StopFinder, EachOfAChainOfLongWaitsIsSuspected) {
  const std::vector<PlannedStop> stops(5, {one_ms, 98 * one_ms, one_ms, 0});
  StopFinder finder{{model::Collector::serial}, {}};
  std::vector<model::polled::Event> events;
  for (std::int64_t ms = 5; ms < 490; ms += 10) {
    finder.add(counters_at(stops, ms * one_ms), {(ms - 10) * one_ms, ms * one_ms}, events);
    EXPECT_NE(finder.wait(), StopFinder::Wait::none) << ms;
  }
}

TEST(StopFinder, AReadingInsideAPauseDoesNotEndTheSuspicion) {
  const std::vector<PlannedStop> stops(5, {one_ms, 98 * one_ms, 4 * one_ms, 0});
  StopFinder finder{{model::Collector::serial}, {}};
  std::vector<model::polled::Event> events;
  // The reading at 205 ms falls in the second pause.
  for (std::int64_t ms = 5; ms < 250; ms += 10)
    finder.add(counters_at(stops, ms * one_ms), {(ms - 10) * one_ms, ms * one_ms}, events);
  EXPECT_NE(finder.wait(), StopFinder::Wait::none);
}

TEST(StopFinder, OnlyASafepointThatWasReachedAndHasNoPauseIsThatOfAnExit) {
  using enum StopFinder::LastSafepoint;
  const auto after_one_reading = [](const std::vector<PlannedStop>& stops, std::int64_t end) {
    StopFinder finder{{model::Collector::serial}, {}};
    std::vector<model::polled::Event> events;
    finder.add(counters_at(stops, end), {0, end}, events);
    return finder.last_safepoint(0);
  };
  const PlannedStop collection{one_ms, one_ms, one_ms, 0};
  const PlannedStop exit{one_ms, one_ms, 0, 0};
  EXPECT_EQ(after_one_reading({exit}, 2 * one_ms), of_an_exit);
  EXPECT_EQ(after_one_reading({exit}, 3 * one_ms / 2), of_no_exit) << "it waits for threads";
  EXPECT_EQ(after_one_reading({collection}, 5 * one_ms / 2), of_no_exit) << "it is in a pause";
  EXPECT_EQ(after_one_reading({collection}, 9 * one_ms), of_no_exit);
  EXPECT_EQ(after_one_reading({collection, collection}, 9 * one_ms), unclear);
  EXPECT_EQ(after_one_reading({collection, exit}, (5 * one_ms) + 60'000), likely_of_an_exit);
}

}  // namespace
}  // namespace gcmeter::runtimes::hotspot
