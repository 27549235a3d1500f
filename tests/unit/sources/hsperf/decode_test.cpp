#include "sources/hsperf/decode.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <filesystem>

#include "model/vocabulary.hpp"
#include "runtimes/hotspot/counters.hpp"
#include "unit/samples.hpp"

namespace gcmeter {
namespace {

using core::WallTime;
using sources::hsperf::decode;
using namespace std::chrono_literals;

model::Counters counters_of(const std::string& name) {
  return decode(tests::sample("hsperfdata/" + name + ".hsperfdata")).value();
}

TEST(HotspotCounters, EverySampleNamesItsCollectorAndRelease) {
  int samples = 0;
  for (const auto& entry : std::filesystem::directory_iterator{"data/hsperfdata"}) {
    const std::string name = entry.path().stem();
    const model::Counters counters = counters_of(name);
    std::string collector = name.substr(name.find('-') + 1);
    if (collector == "zgen") collector = "zgc";
    if (collector == "genshen") collector = "shenandoah";
    EXPECT_EQ(counters.damage, std::nullopt) << name;
    EXPECT_EQ(model::word_for(runtimes::hotspot::collector_of(counters).value()), collector) << name;
    EXPECT_EQ(runtimes::hotspot::feature_release(counters), std::stoi(name.substr(3))) << name;
    ++samples;
  }
  EXPECT_GT(samples, 25);
}

model::Counters parallel_counters(std::int64_t frequency, const std::string& release) {
  return {{{"sun.os.hrt.frequency", frequency},
           {"java.property.java.vm.specification.version", release},
           {"sun.gc.policy.name", "ParScav:MSC"},
           {"sun.gc.collector.0.invocations", 10},
           {"sun.gc.collector.0.time", 3000},
           {"sun.gc.collector.1.invocations", 1},
           {"sun.gc.collector.1.time", 500},
           {"sun.rt.safepoints", 12},
           {"sun.rt.safepointTime", 4000},
           {"sun.rt.safepointSyncTime", 100}}};
}

TEST(HotspotCounters, TicksFollowTheFrequency) {
  EXPECT_EQ(runtimes::hotspot::pauses_of(parallel_counters(1'000'000, "1.8")).value().total, WallTime{3500us});
  EXPECT_EQ(runtimes::hotspot::pauses_of(parallel_counters(1'000'000'000, "1.8")).value().total, WallTime{3500ns});
  EXPECT_FALSE(runtimes::hotspot::pauses_of(parallel_counters(0, "1.8")));
}

TEST(HotspotCounters, APauseUnderWayIsNotCounted) {
  model::Counters counters = parallel_counters(1000, "17");
  counters.values["sun.gc.collector.0.lastEntryTime"] = 9000;
  counters.values["sun.gc.collector.0.lastExitTime"] = 8000;
  EXPECT_EQ(runtimes::hotspot::pauses_of(counters).value().count, 10);
}

TEST(HotspotCounters, StoppedTimeIncludesReachingOnEveryRelease) {
  const auto stopped = [](const char* release) {
    return runtimes::hotspot::safepoints_of(parallel_counters(1000, release)).value().stopped;
  };
  EXPECT_EQ(stopped("11"), WallTime{4000ms});
  EXPECT_EQ(stopped("17"), WallTime{4100ms});
  EXPECT_EQ(stopped("14"), std::nullopt);
}

TEST(HotspotCounters, CountersThatDoNotMeanPausesAreNotUsed) {
  EXPECT_FALSE(runtimes::hotspot::pauses_of(counters_of("jdk25-shenandoah")));
  EXPECT_FALSE(runtimes::hotspot::pauses_of(counters_of("jdk11-zgc")));
  EXPECT_EQ(runtimes::hotspot::pauses_of(counters_of("jdk8-g1")).value().bound, model::Bound::lower);
}

TEST(HotspotCounters, CollectionsThatMayNestAreAnUpperBoundOnPauses) {
  model::Counters counters = parallel_counters(1000, "11");
  EXPECT_EQ(runtimes::hotspot::pauses_of(counters).value().bound, model::Bound::exact);
  counters.values["sun.gc.policy.name"] = "Copy:MSC";
  EXPECT_EQ(runtimes::hotspot::pauses_of(counters).value().bound, model::Bound::upper);
}

RC_GTEST_PROP(Hsperf, ACutFileGivesTrueCountersAndSaysSo, ()) {
  const std::string bytes = tests::sample("hsperfdata/jdk21-g1.hsperfdata");
  const model::Counters whole = decode(bytes).value();
  const auto size = *rc::gen::inRange<std::size_t>(32, bytes.size());
  const model::Counters part = decode(bytes.substr(0, size)).value();
  for (const auto& [name, value] : part.values) RC_ASSERT(whole.values.at(name) == value);
  RC_ASSERT(part.damage.has_value() == (part.values.size() < whole.values.size()));
}

RC_GTEST_PROP(Hsperf, DamageNeverGivesANegativeFigure, (const std::vector<std::pair<std::uint16_t, char>>& changes)) {
  std::string bytes = tests::sample("hsperfdata/jdk21-g1.hsperfdata");
  for (const auto& [at, byte] : changes) bytes[(std::size_t{at} * 31) % bytes.size()] = byte;
  const model::Counters counters = decode(bytes).value_or(model::Counters{});
  const model::Pauses pauses = runtimes::hotspot::pauses_of(counters).value_or(model::Pauses{});
  RC_ASSERT(pauses.count.value_or(0) >= 0);
  RC_ASSERT(pauses.total.value_or(WallTime{}).ns() >= 0);
}

}  // namespace
}  // namespace gcmeter
