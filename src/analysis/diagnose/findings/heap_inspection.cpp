#include "analysis/diagnose/collections.hpp"
#include "analysis/diagnose/finding_kind.hpp"
#include "runtimes/hotspot/triggers.hpp"

namespace gcmeter::analysis::findings {
namespace {

constexpr std::int64_t fewest_inspections = 5;

Found dumps_around_collections(const model::Run& run, WallTime dumps) {
  Found found{
      "Heap dumps or class histograms around full collections took {dumps_ns}.", {{"dumps_ns", dumps.ns()}}, dumps};
  found.title = "Full collections wait for dumps of the heap";
  found.remedy =
      "Drop the option that asks for them: HeapDumpBeforeFullGC, HeapDumpAfterFullGC, or the log's tag classhisto.";
  const auto turn_off = [&](std::string_view phase, const char* option) {
    if (time_in_phases(run, [phase](std::string_view name) { return name == phase; }) > WallTime{})
      found.options.emplace_back(option);
  };
  turn_off("Heap Dump (before full gc)", "-XX:-HeapDumpBeforeFullGC");
  turn_off("Heap Dump (after full gc)", "-XX:-HeapDumpAfterFullGC");
  if (hotspot::jvm_of(run).is_legacy()) {
    turn_off("Class Histogram (before full gc)", "-XX:-PrintClassHistogramBeforeFullGC");
    turn_off("Class Histogram (after full gc)", "-XX:-PrintClassHistogramAfterFullGC");
  }
  found.is_shown_by = [](const model::Stop& stop) {
    return std::ranges::any_of(stop.pauses, [](const model::Stop::Pause& pause) {
      return std::ranges::any_of(pause.phases,
                                 [](const model::Step& step) { return step.name.ends_with(" full gc)"); });
    });
  };
  return found;
}

std::optional<Found> find_heap_inspection(model::Run& run) {
  const model::Trends::ByMotive& these = run.trends.of(Motive::tool);
  if (const WallTime dumps = time_in_dumps(run); dumps >= worth_a_finding && dumps > these.pauses.paused - dumps)
    return dumps_around_collections(run, dumps);
  const bool are_many = these.collections >= fewest_inspections && matters(run, these.pauses);
  if (!are_many && these.pauses.longest < worth_a_finding) return std::nullopt;
  Found found = collections_for(run, Motive::tool, "asked for by a tool");
  const auto trigger = std::ranges::find(run.triggers, Motive::tool,
                                         [](const model::Trigger& each) { return hotspot::motive_of(each.name); });
  if (trigger != run.triggers.end()) found.add("The JVM calls them {trigger}.", {{"trigger", trigger->name}});
  return found;
}

}  // namespace

constinit const FindingKind heap_inspection{
    .code = "heap_inspection",
    .title = "A tool stops the application to look at the heap",
    .found_when =
        "`jcmd`, a class histogram or a heap dump asked for five collections that mattered, or for one of 50 ms. Or "
        "the dumps and histograms that options take around full collections took 50 ms.",
    .order = 35,
    .find = find_heap_inspection,
    .remedy =
        "Find the monitor, agent or script that runs jcmd or jmap, and stop it or run it less often. No option "
        "helps. Take dumps from an instance that is out of service.",
};

}  // namespace gcmeter::analysis::findings
