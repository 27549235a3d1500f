#include "runtimes/hotspot/sizing.hpp"

namespace gcmeter::runtimes::hotspot {
namespace {

Found dumps_around_collections(const Case& c, WallTime dumps) {
  Found found{
      "Heap dumps or class histograms around full collections took {dumps_ns}.", {{"dumps_ns", dumps.ns()}}, dumps};
  found.title = "Full collections wait for dumps of the heap";
  found.remedy =
      "Drop the option that asks for them: HeapDumpBeforeFullGC, HeapDumpAfterFullGC, or the log's tag classhisto.";
  const auto turn_off = [&](std::string_view phase, const char* option) {
    if (time_in_dumps(c.run, phase) > WallTime{}) found.options.emplace_back(option);
  };
  turn_off("Heap Dump (before full gc)", "-XX:-HeapDumpBeforeFullGC");
  turn_off("Heap Dump (after full gc)", "-XX:-HeapDumpAfterFullGC");
  if (jvm_of(c.run).is_legacy()) {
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

std::optional<Found> find_heap_inspection(const Case& c) {
  const model::Trends::ByMotive& these = c.trends.of(Motive::tool);
  const WallTime dumps = time_in_dumps(c.run);
  if (c.is_costly(dumps) && dumps > these.pauses.paused - dumps) return dumps_around_collections(c, dumps);
  if (!c.matters(these.pauses)) return std::nullopt;
  Found found = collections_for(c, Motive::tool, "asked for by a tool");
  const auto trigger =
      std::ranges::find(c.run.triggers, Motive::tool, [](const model::Trigger& each) { return motive_of(each.name); });
  if (trigger != c.run.triggers.end()) found.add("The JVM calls them {trigger}.", {{"trigger", trigger->name}});
  return found;
}

}  // namespace

constinit const FindingKind heap_inspection{
    .code = "heap_inspection",
    .title = "A tool stops the application to look at the heap",
    .found_when =
        "The collections that `jcmd`, a class histogram or a heap dump asked for matter. Or the dumps and histograms "
        "that options take around full collections cost 1% of the run.",
    .cause = "Each histogram or dump walks the whole heap in a stop.",
    .usual_cure = "Take them less often.",
    .find = find_heap_inspection,
    .remedy =
        "Find the monitor, agent or script that runs jcmd or jmap, and stop it or run it less often. No option "
        "helps. Take dumps from an instance that is out of service.",
};

}  // namespace gcmeter::runtimes::hotspot
