#pragma once

#include <cstdint>
#include <string>

namespace gcmeter::detail::jfr {

/// The ids of the events. metadata.cpp lists the fields of each, in the order that they are written.
enum class Type : std::uint8_t {
  padding = 19,  ///< Not described, so readers skip it.
  collection,
  heap_summary,
  pause,  ///< Each of these two is followed by its four levels.
  concurrent = pause + 5,
  parallel = concurrent + 5,
  recording,
  phase_definition,
  phase,
  worker,
  stall,
  group_cpu,
  process_cpu,
};
inline constexpr std::size_t deepest_level = 4;

/// The event that describes all the others.
std::string metadata_event();

}  // namespace gcmeter::detail::jfr
