#pragma once

#include <cstdint>
#include <optional>

#include "analysis/diagnose/finding_kind.hpp"

/// The sizes that remedies are computed from, in bytes.
namespace gcmeter::analysis {

using runtimes::hotspot::mebibyte;

const model::PoolFigures* pool_of(const model::Run& run, model::Pool pool);
/// The most that was committed. Zero if it is unknown, as are the next two.
std::int64_t heap_capacity(const model::Run& run);
/// The limit, or else the most that was committed.
std::int64_t heap_size(const model::Run& run);
/// The live set, or else an upper bound.
std::int64_t live_at_most(const model::Run& run);

/// Its cgroup's limit, or else the memory that the JVM saw.
std::optional<std::int64_t> memory_of(const model::Run& run);
/// What the process needs beside its heap: as measured, and no less than a JVM takes.
std::int64_t beside_the_heap(const model::Run& run);
/// The largest heap that is safe in its memory.
std::int64_t room_for_heap(const model::Run& run);

/// Sets the remedy and the options for a heap of the wanted size, or as much of that as fits. After a leak it sets no
/// options, since they would only put the trouble off. It leaves any runtime but HotSpot alone.
void advise_larger_heap(const model::Run& run, std::int64_t wanted, Found& found,
                        std::optional<std::int64_t> young = {});
/// For a heap that its live set crowds.
void advise_room_for_live_set(const model::Run& run, Found& found);
/// For one that fills while a concurrent cycle runs.
void advise_room_for_cycles(const model::Run& run, Found& found);
/// For one that is collected too often.
void advise_fewer_collections(const model::Run& run, Found& found);

/// A threshold of Metaspace that would cut its collections to a tenth. Nothing if no sizes are known.
std::optional<std::int64_t> roomy_metaspace(const model::Run& run);

}  // namespace gcmeter::analysis
