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

/// Past it, every reference takes twice the room.
inline constexpr std::int64_t largest_compressed_heap = std::int64_t{31} << 30;
/// The least heap without compressed pointers that holds clearly more than the largest with them.
inline constexpr std::int64_t clearly_past_compression = std::int64_t{48} << 30;

/// Its cgroup's limit, or else the memory that the JVM saw.
std::optional<std::int64_t> memory_of(const model::Run& run);
/// What the process needs beside its heap: as measured, and no less than a JVM takes.
std::int64_t beside_the_heap(const Case& c);
/// The largest heap that is safe in its memory.
std::int64_t room_for_heap(const Case& c);

/// Sets the remedy and the options for a heap of the wanted size, or as much of that as fits. It sets no options after
/// a sure leak, since they would only put the trouble off, nor where they might lower a limit that the input does not
/// show.
void advise_larger_heap(const Case& c, std::int64_t wanted, Found& found, std::optional<std::int64_t> young = {});
/// For data that outgrew the heap. Nothing shows where it would have stopped, so the size is a multiple.
void advise_room_for_growth(const Case& c, Found& found);
/// For a heap that its live set crowds.
void advise_room_for_live_set(const Case& c, Found& found);
/// For one that fills while a concurrent cycle runs.
void advise_room_for_cycles(const Case& c, Found& found);
/// For one that is collected too often.
void advise_fewer_collections(const Case& c, Found& found);

/// Whether the heap has room for the live set, and an option has given most of it to the young generation.
bool has_small_old_generation(const Case& c);
/// Whether the live set has grown for so long that it is taken for a leak.
bool is_leaking(const Case& c);

/// Gives G1's young generation the range that it has by default, in place of a size that an option fixed.
Options free_young(const Case& c);
/// Changes the collector to G1, and undoes the options that would defeat it.
Options to_g1(const Case& c);

inline constexpr WallTime g1_default_goal{std::chrono::milliseconds{200}};
/// The value of -XX:MaxGCPauseMillis, if it is known to have been given.
std::optional<WallTime> g1_pause_goal(const model::Run& run);
std::string pause_goal_option(WallTime goal);

/// A threshold of Metaspace that would cut its collections to a tenth. Nothing if no sizes are known.
std::optional<std::int64_t> roomy_metaspace(const Case& c);

/// The time of the heap dumps and class histograms that options ask for around full collections, or of one kind.
WallTime time_in_dumps(const model::Run& run, std::string_view phase = " full gc)");

}  // namespace gcmeter::runtimes::hotspot
