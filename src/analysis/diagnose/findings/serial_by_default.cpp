#include "analysis/diagnose/collections.hpp"
#include "analysis/diagnose/finding_kind.hpp"
#include "analysis/diagnose/sizing.hpp"

namespace gcmeter::analysis::findings {
namespace {

/// With less, or with one CPU, HotSpot does not take the machine for a server.
constexpr std::int64_t server_memory = 1792 * mebibyte;
constexpr WallTime pause_that_hurts{std::chrono::milliseconds{100}};

std::optional<Found> find_serial_by_default(model::Run& run) {
  const Count& pauses = run.trends.of(Motive::heap).pauses;
  if (run.subject.collector != model::Collector::serial || pauses.longest < pause_that_hurts) return std::nullopt;
  const bool is_small = run.cpus == 1 || memory_of(run).value_or(server_memory) < server_memory;
  if (run.subject.options ? hotspot::given_switch(run, "UseSerialGC") == true : !is_small) return std::nullopt;
  if (hotspot::jvm_of(run).release < 8) return std::nullopt;
  Found found{
      "It does so with one CPU, or with less than 1792 MiB of memory. Serial collects on one thread, and its longest "
      "pause took {longest_ns}.",
      {{"longest_ns", pauses.longest.ns()}},
      pauses.paused - fulls_for_room(run).paused};
  if (!run.subject.options) found.add("The log does not show whether an option asked for it.", {});
  found.options = hotspot::other_collector(run, model::Collector::g1);
  found.is_shown_by = stops_for(model::is_for_room);
  return found;
}

}  // namespace

constinit const FindingKind serial_by_default{
    .code = "serial_by_default",
    .title = "The JVM chose the Serial collector by itself",
    .found_when =
        "No option named a collector, the JVM saw one CPU or less than 1792 MiB, and a pause for want of room took 100 "
        "ms.",
    .order = 80,
    .find = find_serial_by_default,
    .remedy =
        "Name G1, which keeps most pauses near 200 ms or below. It takes more CPU, and more memory beside the heap.",
};

}  // namespace gcmeter::analysis::findings
