#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

/// The layout of a Flight Recorder file, version 2: chunks end to end, each a header and then events. An event is its
/// size, its type's id and its fields. Integers in events take 7 bits a byte, lowest first, and 8 bits in a ninth byte.
namespace gcmeter::formats::jfr {

inline constexpr std::string_view magic{"FLR\0", 4};
inline constexpr std::uint16_t major_version = 2;

/// Offsets of the header's fields, which are big-endian. Positions count from the start of the chunk.
namespace header {
inline constexpr std::size_t major_version = 4;  ///< 2 bytes, and then 2 of the minor version.
inline constexpr std::size_t chunk_size = 8;
inline constexpr std::size_t last_checkpoint = 16;
inline constexpr std::size_t metadata = 24;
inline constexpr std::size_t start_epoch_ns = 32;
inline constexpr std::size_t duration_ns = 40;
inline constexpr std::size_t start_ticks = 48;
inline constexpr std::size_t ticks_per_second = 56;
inline constexpr std::size_t state = 64;  ///< 1 byte: 0 once the chunk is finished.
inline constexpr std::size_t flags = 67;  ///< 1 byte.
inline constexpr std::size_t size = 68;
}  // namespace header

inline constexpr std::uint8_t flag_compressed_integers = 1;

/// The event that describes all types, and those that hold constant pools.
inline constexpr std::uint64_t metadata_type = 0;
inline constexpr std::uint64_t checkpoint_type = 1;

/// The first byte of a string.
enum class StringEncoding : std::uint8_t { null, empty, pooled, utf8, utf16, latin1 };

/// The `gcId` of work that belongs to no collection.
inline constexpr std::uint32_t no_gc_id = 0xFFFFFFFF;

}  // namespace gcmeter::formats::jfr
