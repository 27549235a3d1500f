#pragma once

#include <cstdint>
#include <string>

namespace gcmeter::detail::jfr {

/// The ids of the events. metadata.cpp lists the fields of each, in the order that they are written.
enum class Type : std::uint8_t {
  collection = 20,
  heap_summary = 21,
  pause = 22,  ///< Each of these two is followed by its four levels.
  concurrent = 27,
  parallel = 32,
  recording = 33,
  phase_definition = 34,
  phase = 35,
  worker = 36,
  stall = 37,
  group_cpu = 38,
  process_cpu = 39,
  host = 40,
  earlier_cycles = 41,
  cycle_memory = 42,
  pool = 43,
};
inline constexpr std::size_t deepest_level = 4;

/// The event that describes all the others.
std::string metadata_event();

}  // namespace gcmeter::detail::jfr
