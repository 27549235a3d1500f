#pragma once

#include <optional>
#include <vector>

#include "model/observation.hpp"
#include "runtimes/hotspot/thread_roles.hpp"

/// Tells a JVM's own threads from application threads that have the same names.
namespace gcmeter::runtimes::hotspot {

/// The role of each of `observation.threads`, or null for an application thread.
std::vector<const ThreadRole*> jvm_roles(const model::Observation& observation,
                                         std::optional<model::Collector> collector);

/// The collector whose threads the JVM started with. Nothing if it has none, like Serial and Epsilon.
std::optional<model::Collector> collector_by_threads(const model::Observation& observation);

/// Whether the roles account for the VM thread and the collector's workers, so that GC CPU can be stated.
bool gc_threads_are_named(const model::Observation& observation, std::optional<model::Collector> collector,
                          const std::vector<const ThreadRole*>& roles);

}  // namespace gcmeter::runtimes::hotspot
