#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/counters.hpp"
#include "model/profile.hpp"
#include "runtimes/counters.hpp"

/// What HotSpot's counters mean, which depends on the collector and the JDK.
namespace gcmeter::runtimes::hotspot {

std::optional<std::chrono::system_clock::time_point> started_at(const model::Counters& counters);
/// Only JDKs up to 21 publish it.
std::optional<core::WallTime> uptime_of(const model::Counters& counters);

/// When the JVM finished starting, if it has.
std::optional<std::chrono::system_clock::time_point> initialised_at(const model::Counters& counters);

/// Whether it has published all its counters, the last of which come a moment after that.
bool is_ready(const model::Counters& counters);
/// The counters that `is_ready` looks at.
bool is_a_sign_of_readiness(std::string_view name);

/// Whether it finished starting at that time or later, so that all that it has counted belongs after that.
bool started_after(const model::Counters& counters, std::chrono::system_clock::time_point time);

/// Whether the program's own threads have all ended, as they have when a JVM shuts down after `main`.
bool has_only_daemon_threads(const model::Counters& counters);

/// "21.0.10", "1.8.0_472".
std::optional<std::string> java_version(const model::Counters& counters);

/// 21, 8.
std::optional<int> feature_release(const model::Counters& counters);

std::optional<model::Collector> collector_of(const model::Counters& counters);

/// Completed pauses since the JVM started. Nothing where the collector's counters do not count pauses.
std::optional<model::Pauses> pauses_of(const model::Counters& counters);

/// The last of each kind of collection that is not under way. They are pauses only where `pauses_of` counts them.
std::vector<LastPause> last_pauses(const model::Counters& counters);

/// `window_start` is where the figures of the run begin.
model::Fingerprint fingerprint_of(const model::Counters& counters,
                                  std::optional<std::chrono::system_clock::time_point> window_start);

/// Safepoints of every kind since the JVM started.
std::optional<model::Safepoints> safepoints_of(const model::Counters& counters);

}  // namespace gcmeter::runtimes::hotspot
