#include "analysis/diagnose/diagnose.hpp"

#include <gmock/gmock.h>

namespace gcmeter::analysis {
namespace {

using namespace std::chrono_literals;
using testing::Contains;
using testing::ElementsAre;
using testing::Not;

std::vector<std::string> codes_of(const std::vector<model::Finding>& findings) {
  std::vector<std::string> codes;
  std::ranges::transform(findings, std::back_inserter(codes), &model::Finding::code);
  return codes;
}

/// Of a watched run of 100 s, whose stops stood still for 20 s.
std::vector<std::string> found_for_waiting(model::Paging paging, WorkerTime for_a_cpu) {
  model::Run run{
      .subject = {.runtime = model::Runtime::hotspot, .collector = model::Collector::g1},
      .wall = WallTime{100s},
      .paging = paging,
      .cpu = model::Cpu{.gc = CpuTime{1s}, .groups = {{.name = "gc-workers", .gc = true, .run_queue = for_a_cpu}}}};
  run.costs.emplace().stopped = WallTime{21s};
  model::Evidence evidence;
  evidence.account.by_part[model::Part::starved] = {WallTime{20s}, WallTime{20s}, 4, WallTime{6s}};
  return codes_of(diagnose(run, evidence, {}).findings);
}

TEST(Diagnosis, WaitingIsSwappingOnlyIfTheFaultsCanExplainIt) {
  EXPECT_THAT(found_for_waiting({50'000, 1 << 30}, WorkerTime{1s}), Contains("swapping"));
  EXPECT_THAT(found_for_waiting({50'000, 1 << 30}, WorkerTime{1s}), Not(Contains("cpu_starved")));
  EXPECT_THAT(found_for_waiting({300, 1 << 30}, WorkerTime{1s}), Not(Contains("swapping")));
  EXPECT_THAT(found_for_waiting({50'000, 0}, WorkerTime{19s}), Not(Contains("swapping")));
}

TEST(Diagnosis, ADoubtfulLackOfMemoryComesFirstOnlyJustBeforeARecordedEnd) {
  const auto ranked = [](model::SourceKind source, WallTime wall, std::optional<model::Ending> ending) {
    model::Run run{.sources = {{source}}, .wall = wall, .ending = ending};
    run.out_of_memory = {model::MemoryArea::heap, model::OutOfMemory::Evidence::possible, WallTime{10s}};
    std::vector<model::Finding> all{{.code = "full_collections", .cost = WallTime{1s}}, {.code = "out_of_memory"}};
    rank_findings(all, run);
    return codes_of(all);
  };
  using enum model::SourceKind;
  EXPECT_THAT(ranked(jfr, WallTime{12s}, model::Ending::exited), ElementsAre("out_of_memory", "full_collections"));
  EXPECT_EQ(ranked(jfr, WallTime{600s}, model::Ending::exited).front(), "full_collections");
  EXPECT_EQ(ranked(jfr, WallTime{12s}, std::nullopt).front(), "full_collections");
  EXPECT_EQ(ranked(proc, WallTime{12s}, model::Ending::exited).front(), "full_collections");
}

}  // namespace
}  // namespace gcmeter::analysis
