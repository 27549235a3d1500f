#include "runtimes/counters.hpp"

#include "runtimes/hotspot/counters.hpp"
#include "runtimes/hotspot/heap_counters.hpp"
#include "runtimes/hotspot/java_command.hpp"

namespace gcmeter::runtimes {

std::optional<std::string> name_of(const model::Observation& seen) {
  const std::string name = hotspot::JavaCommand{seen.identity, seen.counters}.name();
  return name.empty() ? std::nullopt : std::optional{name};
}

model::Run begin_run_of(const model::Observation& saved) {
  const model::Counters counters = saved.counters.value_or(model::Counters{});
  const auto start = hotspot::started_at(counters);
  return {.subject = {.name = name_of(saved)},
          .start_time = start,
          .wall = hotspot::uptime_of(counters),
          .fingerprint = {.jvm_start = start}};
}

std::vector<LastPause> last_pauses_in(const model::Counters& counters) {
  return hotspot::last_pauses(counters);
}

model::HeapUse heap_in(const model::Counters& counters, std::optional<model::Collector> collector) {
  return hotspot::heap_of(counters, collector);
}

}  // namespace gcmeter::runtimes
