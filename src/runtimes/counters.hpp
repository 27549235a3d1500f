#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/host.hpp"
#include "model/observation.hpp"

/// What the counters of any runtime show, since JVMs and hosts of the library publish them in one format.
namespace gcmeter::runtimes {

/// The main class, jar or executable.
std::optional<std::string> name_of(const model::Observation& seen);

/// A run that has only the name, the start and the length that saved counters give it.
model::Run begin_run_of(const model::Observation& saved);

struct LastPause {
  WallTime end;  ///< Since the process started.
  WallTime duration;
};
/// The last pause of each kind of collection.
std::vector<LastPause> last_pauses_in(const model::Counters& counters);

model::HeapUse heap_in(const model::Counters& counters, std::optional<model::Collector> collector);

}  // namespace gcmeter::runtimes
