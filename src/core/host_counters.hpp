#pragma once

#include <string_view>

/// The names of the counters that libgcmeter adds to HotSpot's, and that the command reads. Times are nanoseconds.
namespace gcmeter::core::host_counters {

/// Marks the file as a library host's.
inline constexpr std::string_view runtime = "gcmeter.runtime";
inline constexpr std::string_view runtime_version = "gcmeter.runtime_version";
/// 1 once the values are final.
inline constexpr std::string_view shut_down = "gcmeter.shut_down";

inline constexpr std::string_view gc_total = "gcmeter.cpu_time.gc_total";
inline constexpr std::string_view gc_operations = "gcmeter.cpu_time.gc_operations";

/// A group has the counters `gcmeter.group.NAME.` + each of the four that follow.
inline constexpr std::string_view group_prefix = "gcmeter.group.";
inline constexpr std::string_view group_cpu = ".cpu_time";
inline constexpr std::string_view group_operations = ".gc_operations";  ///< The part of that in GC operations.
inline constexpr std::string_view group_is_gc = ".gc";
inline constexpr std::string_view group_threads = ".threads";

/// A collector has the counters `gcmeter.collector.N` + each of these. `objects` is there only if the host counts them.
inline constexpr std::string_view collector_prefix = "gcmeter.collector.";
inline constexpr std::string_view collector_name = ".name";
inline constexpr std::string_view collector_cycles = ".cycles";
inline constexpr std::string_view collector_earlier = ".earlier_cycles";  ///< Not timed, and not among `cycles`.
inline constexpr std::string_view collector_paused = ".paused";
inline constexpr std::string_view collector_longest = ".longest_pause";
inline constexpr std::string_view collector_objects = ".objects";

/// Each has `.count`, `.total`, `.max`, `.p50` and `.p99`; the last three only once there is a sample.
inline constexpr std::string_view pauses = "gcmeter.pauses";
inline constexpr std::string_view stalls = "gcmeter.stalls";
/// 1 if a pause had no gross time, so that the safepoint counters lack the time to stop and resume.
inline constexpr std::string_view without_gross = "gcmeter.pauses.without_gross";

/// 1 if CPU time is missing.
inline constexpr std::string_view cpu_incomplete = "gcmeter.problems.cpu_incomplete";
inline constexpr std::string_view was_off = "gcmeter.problems.was_off";
inline constexpr std::string_view misuses = "gcmeter.problems.misuses";
inline constexpr std::string_view unreadable_clocks = "gcmeter.problems.unreadable_clocks";
inline constexpr std::string_view over_limit = "gcmeter.problems.over_limit";

}  // namespace gcmeter::core::host_counters
