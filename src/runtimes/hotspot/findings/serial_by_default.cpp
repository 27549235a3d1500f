#include "runtimes/hotspot/sizing.hpp"

namespace gcmeter::runtimes::hotspot {
namespace {

/// With less, or with one CPU, HotSpot does not take the machine for a server.
constexpr std::int64_t server_memory = 1792 * mebibyte;

std::optional<Found> find_serial_by_default(const Case& c) {
  const Count& pauses = c.trends.of(Motive::heap).pauses;
  if (c.run.subject.collector != model::Collector::serial || pauses.longest <= c.stop_goal() || c.is_job)
    return std::nullopt;
  const bool is_small = c.run.cpus == 1 || memory_of(c.run).value_or(server_memory) < server_memory;
  if (c.run.subject.options ? given_switch(c.run, "UseSerialGC") == true : !is_small) return std::nullopt;
  if (jvm_of(c.run).release < 8) return std::nullopt;
  Found found{
      "It does so with one CPU, or with less than 1792 MiB of memory. Serial collects on one thread, and its longest "
      "pause took {longest_ns}.",
      {{"longest_ns", pauses.longest.ns()}},
      pauses.paused - fulls_for_room(c).paused};
  if (!c.run.subject.options) found.add("The log does not show whether an option asked for it.", {});
  found.options = to_g1(c);
  found.is_shown_by = stops_for(model::is_for_room);
  return found;
}

}  // namespace

constinit const FindingKind serial_by_default{
    .code = "serial_by_default",
    .title = "The JVM chose the Serial collector by itself",
    .found_when =
        "No option named a collector, the JVM saw one CPU or less than 1792 MiB, and a pause for want of room was "
        "longer than the goal.",
    .cause = "The JVM takes Serial on what looks like a small machine, such as a small container.",
    .usual_cure = "Name a collector.",
    .find = find_serial_by_default,
    .remedy =
        "Name G1, which keeps most pauses near 200 ms or below. It takes more CPU, and more memory beside the heap.",
    .replaces = {&collector_unsuited},
};

}  // namespace gcmeter::runtimes::hotspot
