#include "findings/collections.hpp"
#include "findings/growth.hpp"
#include "findings/native_memory.hpp"

namespace gcmeter::findings {
namespace {

bool is_notable(const Case& c, const model::Memory& memory, const model::UseGrowth& growth) {
  if (!growth.is_steady || !is_unbounded(growth.name) ||
      growth.bytes < std::max(16 * mebibyte, memory.resident.value_or(0) / 30))
    return false;
  // Any start loads classes, compiles and makes threads.
  const WallTime age =
      c.run.fingerprint.uptime_at_start.value_or(WallTime{}) + c.run.window_start.value_or(WallTime{}) + growth.span;
  return age >= past_any_start || excess_of(c, growth.name) > 0;
}

std::optional<Found> find_native_growth(const Case& c) {
  if (!c.run.memory) return std::nullopt;
  const model::Memory& memory = *c.run.memory;
  const auto killer = use_that_killed(c);
  const auto growth = std::ranges::find_if(memory.growth, [&](const model::UseGrowth& each) {
    return killer ? each.name == killer && each.bytes >= 16 * mebibyte : is_notable(c, memory, each);
  });
  if (growth == memory.growth.end()) return std::nullopt;
  const std::string title{model::title_of(growth->name)};
  Found found{
      "There were {use_bytes} of {use_title}, after a rise of {growth_bytes} in {span_ns}. That is "
      "{per_hour_bytes} an hour.",
      {{"growth_bytes", growth->bytes}, {"span_ns", growth->span.ns()}, {"per_hour_bytes", growth->per_hour}}};
  found.title = killer ? "The kernel killed it for lack of memory, after growth in " + title
                       : "Memory outside the heap keeps growing, in " + title;
  blame(c, growth->name, found);
  if (!memory.tracked.empty() && growth->name != Use::direct_buffers)
    found.add("Those sizes are what the JVM's own tracking counts as committed.");
  if (killer || !memory.limit || !memory.container || growth->per_hour <= 0) return found;
  const double hours =
      static_cast<double>(*memory.limit - memory.container->held()) / static_cast<double>(growth->per_hour);
  found.add(
      "At that rate it reaches its limit of {limit_bytes} in {left_ns}.",
      {{"limit_bytes", *memory.limit}, {"left_ns", static_cast<std::int64_t>(std::clamp(hours, 0.0, 1e6) * 3.6e12)}});
  return found;
}

}  // namespace

constinit const FindingKind native_growth{
    .code = "native_growth",
    .title = "Memory outside the heap keeps growing",
    .found_when =
        "One use of memory rose all the way through, by 16 MiB and a thirtieth of the process. In the first ten "
        "minutes "
        "it must also be past [its ordinary size](resident.md#what-is-ordinary). Or it is what grew before a kill.",
    .cause = "Buffers, threads or a native library's memory are not released.",
    .usual_cure = "Limit the part that is named, or mend the code.",
    .find = find_native_growth,
    .role = FindingKind::Role::risk,
    .needs = FindingKind::Needs::memory_readings,
};

}  // namespace gcmeter::findings
