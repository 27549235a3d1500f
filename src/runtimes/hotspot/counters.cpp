#include "runtimes/hotspot/counters.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "runtimes/hotspot/advice.hpp"

namespace gcmeter::runtimes::hotspot {
namespace {

using core::WallTime;
using enum model::Collector;

struct Signature {
  std::string_view counter;
  std::string_view prefix;
  model::Collector collector;
};

/// The first that fits decides.
constexpr auto signatures = std::to_array<Signature>({
    {"sun.gc.policy.name", "GarbageFirst", g1},
    {"sun.gc.collector.1.name", "CMS", cms},
    {"sun.gc.policy.name", "ParScav", parallel},
    {"sun.gc.policy.name", "ParNew", parallel},
    {"sun.gc.policy.name", "Copy", serial},
    {"sun.gc.collector.1.name", "Shenandoah", shenandoah},
    {"sun.gc.collector.2.name", "Z", zgc},
});

constexpr std::string_view initialised_counter = "sun.rt.vmInitDoneTime";
constexpr std::string_view release_counter = "java.property.java.vm.specification.version";
constexpr std::string_view command_counter = "sun.rt.javaCommand";
constexpr int collector_slots = 3;

/// No real counter comes near this, and sums of a few of them cannot overflow.
constexpr std::int64_t plausible_limit = std::int64_t{1} << 60;

std::optional<std::int64_t> count_of(const model::Counters& counters, std::string_view name) {
  const auto count = counters.number(name);
  return count && *count >= 0 && *count < plausible_limit ? count : std::nullopt;
}

std::optional<WallTime> time_of(const model::Counters& counters, std::string_view name) {
  const auto ticks = count_of(counters, name);
  const auto frequency = count_of(counters, "sun.os.hrt.frequency");
  if (!ticks || !frequency || *frequency == 0) return std::nullopt;
  const long double ns = static_cast<long double>(*ticks) * (1e9L / static_cast<long double>(*frequency));
  if (ns >= plausible_limit) return std::nullopt;
  return WallTime::from_ns(std::llround(ns));
}

model::Bound bound_of_pauses(const model::Counters& counters, std::optional<model::Collector> collector) {
  // Until G1 had a third slot, its remark and cleanup pauses were counted nowhere.
  if (collector == g1 && !counters.number("sun.gc.collector.2.invocations")) return model::Bound::lower;
  // These may run a full collection inside a young one. Both are counted, and each has its own part of the time.
  const bool may_nest = (collector == serial || collector == cms) && feature_release(counters) < 17;
  const bool both_ran =
      counters.number("sun.gc.collector.0.invocations") > 0 && counters.number("sun.gc.collector.1.invocations") > 0;
  return may_nest && both_ran ? model::Bound::upper : model::Bound::exact;
}

std::optional<std::chrono::system_clock::time_point> date_of(const model::Counters& counters, std::string_view name) {
  constexpr std::int64_t year_2100 = 4'102'444'800'000;
  const std::int64_t ms = counters.number(name).value_or(0);
  if (ms <= 0 || ms > year_2100) return std::nullopt;
  return std::chrono::system_clock::time_point{std::chrono::milliseconds{ms}};
}

}  // namespace

std::optional<std::chrono::system_clock::time_point> started_at(const model::Counters& counters) {
  return date_of(counters, "sun.rt.createVmBeginTime");
}

std::optional<WallTime> uptime_of(const model::Counters& counters) {
  return time_of(counters, "sun.os.hrt.ticks");
}

std::optional<std::chrono::system_clock::time_point> initialised_at(const model::Counters& counters) {
  return date_of(counters, initialised_counter);
}

bool is_ready(const model::Counters& counters) {
  return initialised_at(counters) && feature_release(counters) && counters.text(command_counter);
}

bool is_a_sign_of_readiness(std::string_view name) {
  return name == initialised_counter || name == release_counter || name == command_counter;
}

bool started_after(const model::Counters& counters, std::chrono::system_clock::time_point time) {
  return initialised_at(counters) >= std::chrono::floor<std::chrono::milliseconds>(time);
}

bool has_only_daemon_threads(const model::Counters& counters) {
  const auto live = counters.number("java.threads.live");
  return live > 0 && live == counters.number("java.threads.daemon");
}

std::optional<std::string> java_version(const model::Counters& counters) {
  auto version = counters.text("java.property.java.version");
  return version == "" ? std::nullopt : version;
}

std::optional<int> feature_release(const model::Counters& counters) {
  // The JVM publishes this before the class library supplies java.version.
  return release_of(counters.text(release_counter));
}

std::optional<model::Collector> collector_of(const model::Counters& counters) {
  for (const Signature& signature : signatures) {
    if (counters.text(signature.counter).value_or("").starts_with(signature.prefix)) return signature.collector;
  }
  // Epsilon and the first ZGC publish one generation and no collector. So does any JVM for a moment as it starts.
  if (!feature_release(counters) || counters.text("sun.gc.generation.0.name")) return std::nullopt;
  const auto generation = counters.text("sun.gc.generation.1.name");
  if (generation == "Heap") return epsilon;
  if (generation == "old") return zgc;
  return std::nullopt;
}

std::optional<model::Pauses> pauses_of(const model::Counters& counters) {
  const auto collector = collector_of(counters);
  // Shenandoah's counters add up pauses and concurrent phases.
  if (collector == shenandoah) return std::nullopt;
  if (collector == epsilon) return model::Pauses{.count = 0, .total = WallTime{}};

  std::int64_t count = 0;
  WallTime total;
  bool any = false;
  for (int slot = 0; slot < collector_slots; ++slot) {
    const auto name = [slot](std::string_view field) { return fmt::format("sun.gc.collector.{}.{}", slot, field); };
    if (!counters.number(name("invocations"))) continue;
    const auto begun = count_of(counters, name("invocations"));
    const auto time = time_of(counters, name("time"));
    if (!begun || !time) return std::nullopt;
    // A pause is counted as it begins and timed as it ends.
    const bool under_way = *begun > 0 && counters.number(name("lastEntryTime")) > counters.number(name("lastExitTime"));
    count += *begun - (under_way ? 1 : 0);
    total += *time;
    any = true;
  }
  if (!any) return std::nullopt;
  return model::Pauses{.count = count, .total = total, .bound = bound_of_pauses(counters, collector)};
}

std::vector<LastPause> last_pauses(const model::Counters& counters) {
  std::vector<LastPause> pauses;
  for (int slot = 0; slot < collector_slots; ++slot) {
    const auto start = time_of(counters, fmt::format("sun.gc.collector.{}.lastEntryTime", slot));
    const auto end = time_of(counters, fmt::format("sun.gc.collector.{}.lastExitTime", slot));
    if (start && end && *end > *start) pauses.push_back({*end, *end - *start});
  }
  return pauses;
}

model::Fingerprint fingerprint_of(const model::Counters& counters,
                                  std::optional<std::chrono::system_clock::time_point> window_start) {
  model::Fingerprint print{.jvm_start = started_at(counters)};
  if (print.jvm_start && window_start)
    print.uptime_at_start = std::max(WallTime{*window_start - *print.jvm_start}, WallTime{});
  const std::vector<LastPause> lasts = last_pauses(counters);
  if (lasts.empty()) return print;
  const LastPause last = std::ranges::max(lasts, {}, &LastPause::end);
  const auto pauses = pauses_of(counters);
  print.last_pause = {last.end - last.duration, last.duration,
                      pauses && pauses->bound == model::Bound::exact ? pauses->count : std::nullopt};
  return print;
}

std::optional<model::Safepoints> safepoints_of(const model::Counters& counters) {
  const auto count = count_of(counters, "sun.rt.safepoints");
  if (!count) return std::nullopt;
  model::Safepoints safepoints{.count = *count, .reach = time_of(counters, "sun.rt.safepointSyncTime")};
  const auto time = time_of(counters, "sun.rt.safepointTime");
  const auto release = feature_release(counters);
  if (!time || !release || !safepoints.reach) return safepoints;
  // The time to reach the safepoint is part of safepointTime up to 11, and apart from it from 17. Which of the
  // releases between them made the change is not known.
  if (*release <= 11) safepoints.stopped = time;
  if (*release >= 17) safepoints.stopped = *time + *safepoints.reach;
  return safepoints;
}

}  // namespace gcmeter::runtimes::hotspot
