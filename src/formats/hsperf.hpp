#pragma once

#include <array>
#include <cstdint>

/// The layout of HotSpot's counter file (hsperfdata), version 2.0: a prologue, then entries end to end. Integers are
/// in the byte order that the prologue states.
namespace gcmeter::formats::hsperf {

inline constexpr std::array<std::uint8_t, 4> magic{0xCA, 0xFE, 0xC0, 0xC0};
inline constexpr std::uint8_t major_version = 2;

enum class ByteOrder : std::uint8_t { big = 0, little = 1 };
enum class Type : char { int64 = 'J', bytes = 'B' };
enum class Units : std::uint8_t { none = 1, bytes, ticks, events, string, hertz };
enum class Variability : std::uint8_t { constant = 1, monotonic, variable };

struct Prologue {
  std::array<std::uint8_t, 4> magic;
  ByteOrder byte_order;
  std::uint8_t major_version;
  std::uint8_t minor_version;
  std::uint8_t accessible;  ///< The JDK's tools wait until this is set.
  std::int32_t used;
  std::int32_t overflow;  ///< Bytes of counters that did not fit in the file.
  std::int64_t modified;
  std::int32_t first_entry;
  std::int32_t entries;
};
static_assert(sizeof(Prologue) == 32);

/// Offsets count from the start of the entry. The name and string values end in NUL.
struct Entry {
  std::int32_t length;
  std::int32_t name_offset;
  std::int32_t vector_length;  ///< 0 for a scalar.
  Type type;
  std::uint8_t flags;
  Units units;
  Variability variability;
  std::int32_t data_offset;
};
static_assert(sizeof(Entry) == 20);

}  // namespace gcmeter::formats::hsperf
