#pragma once

#include <array>
#include <string_view>

#include "model/profile.hpp"

/// What a profile calls the values of each enumeration, in their order.
namespace gcmeter::model {

inline constexpr int schema_version = 1;

constexpr auto words_for(Runtime /*unused*/) {
  return std::to_array<std::string_view>({"hotspot", "native", "boehm"});
}
constexpr auto words_for(Bound /*unused*/) {
  return std::to_array<std::string_view>({"exact", "upper", "lower"});
}
constexpr auto words_for(SourceKind /*unused*/) {
  return std::to_array<std::string_view>({"proc", "hsperfdata", "gclog", "jfr"});
}
constexpr auto words_for(MemoryArea /*unused*/) {
  return std::to_array<std::string_view>({"heap", "metaspace"});
}

constexpr auto words_for(OutOfMemory::Evidence /*unused*/) {
  return std::to_array<std::string_view>({"logged", "inferred", "possible"});
}

constexpr auto words_for(Kind /*unused*/) {
  return std::to_array<std::string_view>({"pause", "concurrent"});
}
constexpr auto words_for(Collector /*unused*/) {
  return std::to_array<std::string_view>({"serial", "parallel", "cms", "g1", "zgc", "shenandoah", "epsilon"});
}

constexpr auto words_for(Cause /*unused*/) {
  return std::to_array<std::string_view>({"time_to_safepoint", "cpu_throttled", "cpu_starved", "kernel_time",
                                          "worker_imbalance", "gc_work", "other_operation", "unknown"});
}

/// For people.
constexpr std::string_view title_of(Cause cause) {
  constexpr auto titles =
      std::to_array<std::string_view>({"Time to safepoint", "CPU throttled", "CPU starved", "Kernel time",
                                       "Worker imbalance", "GC work", "Other operation", "Unknown"});
  return titles.at(static_cast<std::size_t>(cause));
}

template <class Enum>
constexpr std::string_view word_for(Enum value) {
  return words_for(value).at(static_cast<std::size_t>(value));
}

}  // namespace gcmeter::model
