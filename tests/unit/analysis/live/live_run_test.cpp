#include "analysis/live/live_run.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <map>

#include "analysis/merge/add_up.hpp"
#include "runtimes/hotspot/java_command.hpp"
#include "runtimes/hotspot/thread_roles.hpp"

namespace gcmeter::analysis {
namespace {

using model::Collector;
using model::CpuTime;
using testing::ElementsAre;
using testing::Pair;
using testing::UnorderedElementsAre;

/// A JVM without counters whose threads, after the launcher's two, have each used 1 ns. The process has used 100.
model::Observation jvm_with(const std::vector<std::string>& names) {
  model::Observation seen{.identity = {.pid = 1, .arguments = {"java", "Main"}, .jvm = true, .jdk_launcher = true},
                          .process_cpu = CpuTime::from_ns(100),
                          .first_names = {"java", "java", names.front()}};
  for (const std::string& name : names) {
    seen.threads.push_back({.name = name, .birth_order = 2 + std::ssize(seen.threads), .cpu = CpuTime::from_ns(1)});
  }
  return seen;
}

std::map<std::string, std::int64_t> groups_of(const model::Run& run) {
  std::map<std::string, std::int64_t> times;
  for (const model::CpuGroup& group : run.cpu.value().groups) times[group.name] += group.cpu.ns();
  return times;
}

TEST(LiveRun, KnowsTheThreadsOfJdk26) {
  const auto run =
      live_run(jvm_with({"GC Thread#0", "G1 Main Marker", "G1 Conc#0", "G1 Refine Contr", "G1 Refinement W",
                         "G1 Service", "VM Thread", "C2 CompilerThre", "G1 Refinement W"}),
               {});
  EXPECT_EQ(run.subject.collector, Collector::g1);
  EXPECT_THAT(groups_of(run),
              UnorderedElementsAre(Pair("gc_parallel_workers", 1), Pair("gc_conc_mark", 2), Pair("gc_conc_refine", 3),
                                   Pair("gc_service", 1), Pair("vm", 1), Pair("jit", 1), Pair("application", 91)));
}

TEST(LiveRun, ARefinementThreadOfJdk8MayHaveNoName) {
  const auto run =
      live_run(jvm_with({"GC Thread#0", "G1 Refine#1", "Unknown Thread", "VM Thread", "Unknown Thread"}), {});
  EXPECT_EQ(groups_of(run)["gc_conc_refine"], 2);
}

TEST(LiveRun, AThreadThatStillHasItsCreatorsNameIsNotASecondVmThread) {
  auto seen = jvm_with({"GC Thread#0", "VM Thread", "VM Thread"});
  EXPECT_EQ(groups_of(live_run(seen, {}))["vm"], 1);
  seen.threads.back().name = "GC Thread#1";
  EXPECT_EQ(groups_of(live_run(seen, {}))["gc_parallel_workers"], 2);
}

TEST(LiveRun, ANamedVmThreadAloneDoesNotStandForUnnamedWorkers) {
  auto seen = jvm_with({"VM Thread"});
  seen.identity.arguments = {"java", "-XX:+UseParallelGC", "Main"};
  const auto run = live_run(seen, {});
  EXPECT_EQ(run.cpu.value().gc, std::nullopt);
  EXPECT_EQ(groups_of(run)["unattributed"], 99);
}

TEST(ThreadRoles, OrdinaryThreadsHaveNone) {
  for (const char* name :
       {"java", "Service Thread", "VM Periodic Tas", "GC Thread#", "GC Thread#x", "ZDriverX", "G1", ""}) {
    EXPECT_EQ(runtimes::hotspot::find_role(name), nullptr) << name;
  }
}

RC_GTEST_PROP(ThreadRoles, EveryNameIsFoundAsTheKernelCutsIt, ()) {
  const auto roles = runtimes::hotspot::thread_roles();
  const runtimes::hotspot::ThreadRole& role = roles[*rc::gen::inRange<std::size_t>(0, roles.size())];
  std::string name{role.name};
  if (const auto at = name.find('%'); at != std::string::npos) {
    name.replace(at, 1, std::to_string(*rc::gen::inRange(0, 2000)));
  }
  const runtimes::hotspot::ThreadRole* found = runtimes::hotspot::find_role(name.substr(0, 15));
  RC_ASSERT(found != nullptr);
  RC_ASSERT(found->group == role.group);
}

RC_GTEST_PROP(AddUp, GroupsSumToTheProcessAndGcIsKnownOnlyIfAlwaysKnown, ()) {
  const auto name =
      rc::gen::element<std::string>("GC Thread#0", "GC Thread#1", "VM Thread", "ZWorker#0", "mine", "java");
  const std::vector<model::GroupRule> rules{{"mine", "m*", *rc::gen::arbitrary<bool>()}};
  std::vector<model::Run> runs(*rc::gen::inRange<std::size_t>(1, 5));
  for (model::Run& run : runs) {
    run = live_run(jvm_with(*rc::gen::nonEmpty(rc::gen::container<std::vector<std::string>>(name))), rules);
  }
  const model::Cpu total = add_up(runs).total.cpu.value();
  CpuTime all;
  CpuTime gc;
  for (const model::CpuGroup& group : total.groups) {
    RC_ASSERT(group.cpu.ns() >= 0);
    all += group.cpu;
    if (group.gc) gc += group.cpu;
  }
  RC_ASSERT(all == total.process);
  RC_ASSERT(total.gc.value_or(gc) == gc);
  RC_ASSERT(!total.gc || std::ranges::all_of(runs, [](const model::Run& run) { return run.cpu->gc.has_value(); }));
}

runtimes::hotspot::JavaCommand command_of(std::vector<std::string> arguments) {
  return {{.arguments = std::move(arguments)}, std::nullopt};
}

TEST(JavaCommand, NamesTheProgramAndNeverItsArguments) {
  EXPECT_EQ(command_of({"/bin/java", "-cp", "lib", "a.Main", "secret"}).name(), "a.Main");
  EXPECT_EQ(command_of({"java", "-jar", "/srv/app.jar", "secret"}).name(), "app.jar");
  EXPECT_EQ(command_of({"java", "@options", "secret"}).name(), "java");
  EXPECT_EQ(command_of({"javac", "Secret.java"}).name(), "javac");
}

TEST(JavaCommand, TheApplicationsArgumentsAreNotOptions) {
  const auto command = command_of({"java", "-Xmx1g", "-XX:HeapDumpPath=/secret", "Main", "-XX:+UseZGC"});
  EXPECT_EQ(command.collector(), std::nullopt);
  EXPECT_THAT(command.gc_options(), ElementsAre("-Xmx1g"));
}

}  // namespace
}  // namespace gcmeter::analysis
