#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "model/group_rule.hpp"
#include "model/observation.hpp"
#include "model/profile.hpp"

namespace gcmeter::runtimes {

/// Tells the sampler which threads to follow: those with a name of HotSpot's, or one that a rule matches.
std::optional<std::size_t> thread_kind(std::string_view name, std::span<const model::GroupRule> rules);

/// The group of the threads of a kind, if they are what their names say.
std::string_view group_of_kind(std::size_t kind, std::span<const model::GroupRule> rules);

/// True for HotSpot's collector and compiler threads. The VM thread may run the command of -XX:OnOutOfMemoryError.
bool never_starts_a_process(std::size_t kind);

/// Whether any rule matches any of the threads.
bool matches_any(std::span<const model::GroupRule> rules, std::span<const model::ThreadUsage> threads);

/// Divides the process's CPU among groups, and adds a warning for each doubt about the result.
model::Cpu group_cpu(const model::Observation& observation, std::optional<model::Collector> collector,
                     std::span<const model::GroupRule> rules, std::vector<model::Warning>& warnings);

void warn_of_empty_groups(std::span<const model::GroupRule> rules, model::Run& run);

}  // namespace gcmeter::runtimes
