#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string_view>

#include "model/profile.hpp"

namespace gcmeter::model {

/// One figure of a profile, by which `compare` and `check` judge it.
struct Metric {
  enum class Unit : std::uint8_t { ns, bytes, share, count, bytes_per_second, per_second };
  using Value = std::optional<double>;

  std::string_view name;
  std::string_view title;
  Unit unit;
  std::string_view needs;  ///< The inputs that have the figure, to tell a user whose input does not.
  Value (*of)(const Run&);
  /// Whether the truth may be more than the run's value.
  bool (*is_lower_bound)(const Run&) = [](const Run&) { return false; };
  bool more_is_better = false;

  /// How many times as bad the first is as the second.
  double times_worse(double value, double other) const { return more_is_better ? other / value : value / other; }
  bool is_worse(double value, double other) const { return more_is_better ? value < other : value > other; }

  /// A bound that this release does not know may be anything.
  static bool may_be_more(std::optional<Bound> bound) {
    return bound && bound != Bound::exact && bound != Bound::upper;
  }
  static bool lacks_gc_cpu(const Run& run) { return run.cpu && may_be_more(run.cpu->bound); }
  static bool lacks_pause_time(const Run& run) { return run.pauses && may_be_more(run.pauses->bound_of_totals()); }
  static bool lacks_pauses(const Run& run) { return run.pauses && may_be_more(run.pauses->bound); }
  static bool lacks_stopped_time(const Run& run) {
    return run.safepoints && may_be_more(run.safepoints->bound_of_totals());
  }
  static bool lacks_stalls(const Run& run) { return run.stalls && may_be_more(run.stalls->bound); }

  /// A lower bound of GC CPU comes from how a runtime is measured, so it leaves out the same in each of its runs.
  bool is_gc_cpu() const { return is_lower_bound == lacks_gc_cpu; }

  template <class Tag>
  static Value value(std::optional<Duration<Tag>> time) {
    return time ? Value{time->ns()} : std::nullopt;
  }
  static Value of_load(const Run& run, std::string_view name) {
    const auto found = std::ranges::find(run.load, name, &Named<double>::value_type::first);
    return found == run.load.end() ? std::nullopt : Value{found->second};
  }
  static Value of_pauses(const Run& run, std::optional<WallTime> Pauses::* figure) {
    if (!run.pauses) return std::nullopt;
    return run.pauses->count == 0 ? 0 : value((*run.pauses).*figure);
  }
};

inline constexpr std::string_view needs_a_load = "--load, with a load that prints it or a --measure for it";

inline constexpr auto metrics = std::to_array<Metric>({
    {"wall", "Wall time", Metric::Unit::ns, "a profile, or a log with time stamps",
     [](const Run& run) { return Metric::value(run.wall); }},
    {"cpu", "Process CPU", Metric::Unit::ns, "a profile from run, stat or compare",
     [](const Run& run) { return run.cpu ? Metric::Value{run.cpu->process.ns()} : std::nullopt; }},
    {"gc_cpu", "GC CPU", Metric::Unit::ns, "a profile of a JVM or a library host from run, stat or compare",
     [](const Run& run) { return run.cpu ? Metric::value(run.cpu->gc) : std::nullopt; }, Metric::lacks_gc_cpu},
    {"gc_share", "GC share of CPU", Metric::Unit::share,
     "a profile of a JVM or a library host from run, stat or compare",
     [](const Run& run) { return run.cpu && run.cpu->gc ? core::ratio(*run.cpu->gc, run.cpu->process) : std::nullopt; },
     Metric::lacks_gc_cpu},
    {"pause_total", "Pause total", Metric::Unit::ns, "a log with pauses, or counters of them",
     [](const Run& run) { return Metric::of_pauses(run, &Pauses::total); }, Metric::lacks_pause_time},
    {"pause_max", "Longest pause", Metric::Unit::ns, "a log with pauses, or a recording",
     [](const Run& run) { return Metric::of_pauses(run, &Pauses::max); }, Metric::lacks_pauses},
    {"pause_p99", "Pause p99", Metric::Unit::ns, "a log with pauses, or a recording",
     [](const Run& run) { return Metric::of_pauses(run, &Pauses::p99); }, Metric::lacks_pauses},
    {"stopped", "Stopped time", Metric::Unit::ns, "a log with safepoints, or counters",
     [](const Run& run) { return run.safepoints ? Metric::value(run.safepoints->stopped) : std::nullopt; },
     Metric::lacks_stopped_time},
    {"stalled", "Stalls", Metric::Unit::ns, "a log of ZGC, Shenandoah's pacing, or a library host that reports stalls",
     [](const Run& run) { return run.stalls ? Metric::Value{run.stalls->total.ns()} : std::nullopt; },
     Metric::lacks_stalls},
    {"peak_rss", "Peak RSS", Metric::Unit::bytes, "a profile from run, stat or compare",
     [](const Run& run) -> Metric::Value { return run.peak_rss_bytes; }},
    {"stop_max", "Longest stop", Metric::Unit::ns, "a log with safepoints, or a recording of them",
     [](const Run& run) -> Metric::Value {
       if (!run.safepoints) return std::nullopt;
       return run.safepoints->count == 0 ? 0 : Metric::value(run.safepoints->max_stopped);
     },
     [](const Run& run) { return run.safepoints && Metric::may_be_more(run.safepoints->bound); }},
    {"allocated", "Allocated", Metric::Unit::bytes, "a log or a recording with two collections",
     [](const Run& run) -> Metric::Value { return run.heap ? run.heap->allocated : std::nullopt; },
     Metric::lacks_pauses},
    {"allocation_rate", "Allocation rate", Metric::Unit::bytes_per_second,
     "a log or a recording of one run with two collections",
     [](const Run& run) -> Metric::Value { return run.heap ? run.heap->allocation_rate : std::nullopt; }},
    {"live_set", "Live set", Metric::Unit::bytes, "a log or a recording with a late collection of the whole heap",
     [](const Run& run) -> Metric::Value { return run.heap ? run.heap->live : std::nullopt; }},
    {"full_collections", "Full collections", Metric::Unit::count, "a log with pauses, or a recording",
     [](const Run& run) -> Metric::Value { return run.pauses ? run.pauses->full : std::nullopt; },
     Metric::lacks_pauses},
    {"stall_max", "Longest stall", Metric::Unit::ns,
     "a log or a recording of ZGC, or a library host that reports stalls",
     [](const Run& run) -> Metric::Value {
       if (!run.stalls) return std::nullopt;
       return run.stalls->count == 0 ? 0 : Metric::value(run.stalls->max);
     },
     Metric::lacks_stalls},
    {"stopped_share", "Stopped share", Metric::Unit::share, "a log with time stamps, a recording, or counters",
     [](const Run& run) { return run.costs && run.wall ? core::ratio(run.costs->stopped, *run.wall) : std::nullopt; },
     Metric::lacks_pause_time},
    {.name = "throughput",
     .title = "Throughput",
     .unit = Metric::Unit::per_second,
     .needs = needs_a_load,
     .of = [](const Run& run) { return Metric::of_load(run, "throughput"); },
     .more_is_better = true},
    {"p50", "Latency p50", Metric::Unit::ns, needs_a_load, [](const Run& run) { return Metric::of_load(run, "p50"); }},
    {"p90", "Latency p90", Metric::Unit::ns, needs_a_load, [](const Run& run) { return Metric::of_load(run, "p90"); }},
    {"p99", "Latency p99", Metric::Unit::ns, needs_a_load, [](const Run& run) { return Metric::of_load(run, "p99"); }},
    {"latency_max", "Slowest request", Metric::Unit::ns, needs_a_load,
     [](const Run& run) { return Metric::of_load(run, "latency_max"); }},
});

/// The index of the metric with that name, or `metrics.size()` if there is none.
constexpr std::size_t metric_index(std::string_view name) {
  return static_cast<std::size_t>(std::ranges::find(metrics, name, &Metric::name) - metrics.begin());
}

constexpr const Metric& metric_named(std::string_view name) {
  return metrics.at(metric_index(name));
}

/// Whether the figures of a command may lack one of its JVMs.
inline bool may_lack_a_jvm(const Run& run) {
  return any_note(run.warnings, &NoteTraits::may_hide_a_jvm);
}

/// A run's value of each metric that can be ranked, by name.
using Sample = std::map<std::string, double, std::less<>>;

inline Metric::Value value_in(const Sample& sample, std::string_view metric) {
  const auto found = sample.find(metric);
  return found == sample.end() ? std::nullopt : Metric::Value{found->second};
}

inline Sample sample_of(const Run& run) {
  Sample sample{run.load.begin(), run.load.end()};
  for (const Metric& metric : metrics) {
    const bool is_partial =
        (metric.is_lower_bound(run) && !metric.is_gc_cpu()) || (may_lack_a_jvm(run) && metric.name != "wall");
    if (const auto value = metric.of(run); value && !is_partial) sample.emplace(metric.name, *value);
  }
  return sample;
}

}  // namespace gcmeter::model
