#pragma once

#include <cstdint>
#include <optional>

#include "findings/collections.hpp"
#include "runtimes/hotspot/advice.hpp"
#include "runtimes/hotspot/hotspot.hpp"

/// HotSpot's own findings, and the sizes that its remedies are computed from, in bytes.
namespace gcmeter::runtimes::hotspot {

using namespace findings;  // NOLINT(google-build-using-namespace): the rules in this folder are written in its terms.

#define GCMETER_FINDING(code) extern const FindingKind code;
#include "hotspot_findings.inc"
#undef GCMETER_FINDING

/// Its cgroup's limit, or else the memory that the JVM saw.
std::optional<std::int64_t> memory_of(const model::Run& run);
/// What the process needs beside its heap: as measured, and no less than a JVM takes.
std::int64_t beside_the_heap(const Case& c);
/// The largest heap that is safe in its memory.
std::int64_t room_for_heap(const Case& c);

/// Sets the remedy and the options for a heap of the wanted size, or as much of that as fits. It sets no options after
/// a leak, since they would only put the trouble off, nor where they might lower a limit that the input does not show.
void advise_larger_heap(const Case& c, std::int64_t wanted, Found& found, std::optional<std::int64_t> young = {});
/// For a heap that its live set crowds.
void advise_room_for_live_set(const Case& c, Found& found);
/// For one that fills while a concurrent cycle runs.
void advise_room_for_cycles(const Case& c, Found& found);
/// For one that is collected too often.
void advise_fewer_collections(const Case& c, Found& found);

/// A threshold of Metaspace that would cut its collections to a tenth. Nothing if no sizes are known.
std::optional<std::int64_t> roomy_metaspace(const Case& c);

/// The time of the heap dumps and class histograms that options ask for around full collections, or of one kind.
WallTime time_in_dumps(const model::Run& run, std::string_view phase = " full gc)");

}  // namespace gcmeter::runtimes::hotspot
