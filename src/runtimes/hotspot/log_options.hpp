#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "model/result.hpp"
#include "runtimes/hotspot/java_command.hpp"

/// The options that make a JVM write the log that gcmeter wants.
namespace gcmeter::runtimes::hotspot {

/// For -Xlog, from JDK 9. ZGC gets less: below its main phases it logs every step of every worker.
inline std::string_view log_selectors(const JavaCommand& command, bool each_worker) {
  if (command.collector() == model::Collector::zgc) return "gc*=info,safepoint=info";
  return each_worker ? "gc*=info,gc+phases=debug,gc+phases+ref=debug,gc+age=trace,gc+phases+task=trace,safepoint=info"
                     : "gc*=info,gc+phases=debug,gc+phases+ref=debug,gc+age=trace,safepoint=info";
}

/// The least that has every collector's pauses, allocation and failed allocations. ZGC logs its pauses as phases and
/// what it frees under `heap`, and Shenandoah logs its pacing under `stats`.
inline constexpr std::string_view light_log_selectors =
    "gc=info,gc+phases=info,gc+heap=info,gc+stats=info,gc+metaspace*=info,safepoint=info";

/// A log of at most `files` + 1 files, each of about `file_bytes`.
struct Rotation {
  std::int64_t files = 0;
  std::int64_t file_bytes = 0;
};

/// Its stamps are on CLOCK_MONOTONIC.
inline std::string unified_log_option(std::string_view selectors, const std::string& path, Rotation rotation) {
  return fmt::format("-Xlog:{}:file={}:timenanos,level,tags:filecount={},filesize={}", selectors, path, rotation.files,
                     rotation.file_bytes);
}

inline constexpr std::array<std::string_view, 2> legacy_log_detail{"-XX:+PrintGCDetails",
                                                                   "-XX:+PrintGCApplicationStoppedTime"};

inline std::vector<std::string> legacy_log_options(const std::string& path, Rotation rotation) {
  std::vector<std::string> options{legacy_log_detail.begin(), legacy_log_detail.end()};
  options.insert(options.end(), {"-Xloggc:" + path, "-XX:+UseGCLogFileRotation",
                                 fmt::format("-XX:NumberOfGCLogFiles={}", rotation.files),
                                 fmt::format("-XX:GCLogFileSize={}", rotation.file_bytes)});
  return options;
}

/// A JVM may pass its options on to a JVM of another release, which has to skip those that it does not know.
inline constexpr std::string_view skip_unknown_options = "-XX:+IgnoreUnrecognizedVMOptions";

/// To go before `legacy_log_options`. JDK 8 skips these. A later JDK takes the old options with a warning on its
/// standard output, and a log of 100 MiB that lacks safepoints. These turn the warning off and mend the log.
inline std::vector<std::string> options_for_later_children(const std::string& path, Rotation rotation) {
  return {"-Xlog:gc=error", unified_log_option("safepoint=info", path, rotation)};
}

/// JDK 8 has one GC log, so a second -Xloggc would take the user's lines away.
inline bool has_own_legacy_log(const JavaCommand& command) {
  constexpr auto prefixes =
      std::to_array<std::string_view>({"-Xloggc", "-verbose:gc", "-verbosegc", "-XX:+Print", "-XX:+Trace",
                                       "-XX:+UseGCLogFileRotation", "-XX:Flags", "-XX:VMOptionsFile"});
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return command.has_option_starting(prefix); });
}

}  // namespace gcmeter::runtimes::hotspot
