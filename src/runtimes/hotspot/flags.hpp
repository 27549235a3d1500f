#pragma once

#include <array>
#include <string_view>
#include <utility>

#include "model/observation.hpp"

/// The flags that were in effect, as a recording or a JVM's memory has them.
namespace gcmeter::runtimes::hotspot {

inline constexpr auto setting_flags =
    std::to_array<std::pair<std::string_view, std::optional<std::int64_t> model::Settings::*>>({
        {"MaxHeapSize", &model::Settings::max_heap},
        {"InitialHeapSize", &model::Settings::initial_heap},
        {"G1HeapRegionSize", &model::Settings::region},
        {"MaxMetaspaceSize", &model::Settings::max_metaspace},
        {"CompressedClassSpaceSize", &model::Settings::class_space},
        {"MaxDirectMemorySize", &model::Settings::max_direct},
        {"ReservedCodeCacheSize", &model::Settings::code_cache},
        {"ParallelGCThreads", &model::Settings::parallel_workers},
        {"ConcGCThreads", &model::Settings::concurrent_workers},
    });

/// Returns whether the flag is one of the settings.
bool add_setting(const model::Flag& flag, model::Settings& settings);

/// Nothing unless it was given, and concerns the heap or the collector.
std::optional<std::string> option_for(const model::Flag& flag);

/// Gives a live run its settings, and the options that its command line does not show.
void add_flags(std::span<const model::Flag> flags, model::Run& run);

}  // namespace gcmeter::runtimes::hotspot
