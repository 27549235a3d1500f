#include "analysis/compare/steady_state.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace gcmeter::analysis {
namespace {

using model::HeapPoint;
using model::Run;
using model::Spike;
using Unit = model::Metric::Unit;

constexpr std::size_t most_blocks = 10;
constexpr double gibibyte = 1 << 30;

const model::Timeline& timeline_of(const Run& run) {
  static const model::Timeline none;
  return run.timeline ? *run.timeline : none;
}

template <class Point>
std::span<const Point> points_from(const std::vector<Point>& points, WallTime from) {
  return {std::ranges::lower_bound(points, from, {}, &Point::at), points.end()};
}

/// `figure` gets some points, and the measured time since the one before them. Blocks end on events, so that a few
/// regular ones do not pass for noise.
template <class Point>
std::optional<Steady> in_blocks(const Run& run, std::span<const Point> points,
                                const std::function<double(std::span<const Point>, double ns)>& figure) {
  if (points.size() < 2 || points.back().at <= points.front().at) return std::nullopt;
  const auto over = [&](std::size_t first, std::size_t last) {
    const WallTime measured = timeline_of(run).measured_between(points[first].at, points[last].at);
    return figure(points.subspan(first + 1, last - first),
                  static_cast<double>(std::max<std::int64_t>(measured.ns(), 1)));
  };
  const std::size_t steps = points.size() - 1;
  Steady steady{over(0, steps)};
  const std::size_t blocks = std::min(steps, most_blocks);
  for (std::size_t i = 0; i < blocks; ++i) steady.blocks.push_back(over(i * steps / blocks, (i + 1) * steps / blocks));
  return steady;
}

double total_of(std::span<const Spike> spikes) {
  double total = 0;
  for (const Spike& spike : spikes) total += static_cast<double>(spike.total.ns());
  return total;
}

double mean_pause(std::span<const Spike> spikes, double /*ns*/) {
  double count = 0;
  for (const Spike& spike : spikes) count += static_cast<double>(spike.count);
  return total_of(spikes) / std::max(count, 1.0);
}

/// The share of all the time from `from` on that these stops took. The run's own `total` stands in for a timeline that
/// has none.
std::optional<Steady> share_of(const std::vector<Spike>& stops, std::optional<WallTime> total, const Run& run,
                               WallTime from) {
  if (run.wall <= from || (stops.empty() && !total)) return std::nullopt;
  const WallTime wall = run.wall.value_or(WallTime{});
  if (stops.empty()) return Steady{core::ratio(total.value_or(WallTime{}), wall).value_or(0)};
  const auto later = points_from(stops, from);
  const auto share = [](std::span<const Spike> some, double ns) { return total_of(some) / ns; };
  return Steady{share(later, static_cast<double>((wall - from).ns())),
                in_blocks<Spike>(run, later, share).value_or(Steady{}).blocks};
}

std::optional<Steady> share_in_pauses(const Run& run, WallTime from) {
  return share_of(timeline_of(run).pauses, run.pauses ? run.pauses->total : std::nullopt, run, from);
}

std::optional<Steady> share_in_stops(const Run& run, WallTime from) {
  return share_of(timeline_of(run).safepoints, std::nullopt, run, from);
}

std::optional<Steady> pause_mean(const Run& run, WallTime from) {
  const auto pauses = points_from(timeline_of(run).pauses, from);
  auto steady = in_blocks<Spike>(run, pauses, mean_pause);
  if (steady) steady->value = mean_pause(pauses, 0);
  return steady;
}

template <std::vector<Spike> model::Timeline::* List>
std::optional<Steady> longest_of(const Run& run, WallTime from) {
  const auto stops = points_from(timeline_of(run).*List, from);
  if (stops.empty()) return std::nullopt;
  return Steady{static_cast<double>(std::ranges::max(stops, {}, &Spike::max).max.ns())};
}

std::optional<Steady> quantile(const Run& run, WallTime from, std::optional<WallTime> model::Pauses::* which,
                               double rank) {
  const auto value = model::Metric::of_pauses(run, which);
  const auto at_rank = [is_tail = rank > 0.5](std::span<const Spike> spikes, double wanted) {
    std::vector<double> times;
    for (const Spike& spike : spikes)
      times.push_back(is_tail ? static_cast<double>(spike.max.ns()) : mean_pause({&spike, 1}, 0));
    std::ranges::sort(times);
    const auto count = static_cast<double>(times.size());
    return times.at(static_cast<std::size_t>(std::clamp(wanted * count, 0.0, count - 1)));
  };
  if (!value || !run.pauses || run.pauses->count == 0) return std::nullopt;
  const auto pauses = points_from(timeline_of(run).pauses, from);
  const auto in_block = [&](std::span<const Spike> spikes, double /*ns*/) { return at_rank(spikes, rank); };
  Steady steady{*value, in_blocks<Spike>(run, pauses, in_block).value_or(Steady{}).blocks};
  if (pauses.empty()) return steady;
  const double two_errors = 2 * std::sqrt(rank * (1 - rank) / static_cast<double>(pauses.size()));
  steady.by_rank = {at_rank(pauses, rank - two_errors), at_rank(pauses, rank + two_errors)};
  return steady;
}

std::optional<Steady> flow(const Run& run, WallTime from, std::optional<std::int64_t> HeapPoint::* bytes,
                           std::optional<std::int64_t> model::Heap::* rate) {
  if (!run.heap || !((*run.heap).*rate)) return std::nullopt;
  const auto points = points_from(timeline_of(run).heap, from);
  const auto per_second = [bytes](std::span<const HeapPoint> some, double ns) {
    double sum = 0;
    for (const HeapPoint& point : some) sum += static_cast<double>((point.*bytes).value_or(0));
    return sum / ns * 1e9;
  };
  const bool has_points =
      std::ranges::any_of(points, [bytes](const HeapPoint& point) { return (point.*bytes).has_value(); });
  const auto steady = has_points ? in_blocks<HeapPoint>(run, points, per_second) : std::nullopt;
  return steady.value_or(Steady{static_cast<double>(((*run.heap).*rate).value_or(0))});
}

std::optional<Steady> allocation_rate(const Run& run, WallTime from) {
  return flow(run, from, &HeapPoint::allocated, &model::Heap::allocation_rate);
}

/// In CPUs.
std::optional<Steady> gc_cpu_rate(const Run& run, WallTime from) {
  if (!run.cpu || !run.cpu->gc || !run.wall) return std::nullopt;
  const model::Timeline& timeline = timeline_of(run);
  const auto gc_so_far = [&](const model::CpuPoint& point) {
    double sum = 0;
    for (const model::CpuGroup& group : run.cpu->groups) {
      const auto index =
          static_cast<std::size_t>(std::ranges::find(timeline.cpu_groups, group.name) - timeline.cpu_groups.begin());
      if (group.gc && index < point.groups.size()) sum += static_cast<double>(point.groups[index].ns());
    }
    return sum;
  };
  const auto used = [&](std::span<const model::CpuPoint> some, double ns) {
    return std::max(gc_so_far(some.back()) - gc_so_far(*(some.data() - 1)), 0.0) / ns;
  };
  return in_blocks<model::CpuPoint>(run, points_from(timeline.cpu, from), used)
      .value_or(Steady{core::ratio(*run.cpu->gc, *run.wall).value_or(0)});
}

std::optional<Steady> per_gibibyte(std::optional<Steady> share, const Run& run, WallTime from) {
  const auto rate = allocation_rate(run, from);
  if (!share || !rate || rate->value <= 0) return std::nullopt;
  const bool pairs_up = rate->blocks.size() == share->blocks.size() && std::ranges::count(rate->blocks, 0.0) == 0;
  for (std::size_t i = 0; i < share->blocks.size(); ++i)
    share->blocks[i] *= 1e9 * gibibyte / (pairs_up ? rate->blocks[i] : rate->value);
  share->value *= 1e9 * gibibyte / rate->value;
  return share;
}

std::optional<Steady> stall_share(const Run& run, WallTime from) {
  if (!run.wall || (!run.stalls && model::traits_of(run.subject.collector).is_concurrent) || !run.pauses)
    return std::nullopt;
  const std::vector<Spike>& stalls = timeline_of(run).stalls;
  const double length = static_cast<double>((*run.wall - from).ns());
  if (!run.stalls || stalls.empty() || length <= 0) {
    const double share = run.stalls ? core::ratio(run.stalls->total, *run.wall).value_or(0) : 0;
    return Steady{share, std::vector<double>(share == 0 ? most_blocks : 0)};
  }
  Steady steady{total_of(points_from(stalls, from)) / length, std::vector<double>(most_blocks)};
  for (const Spike& spike : points_from(stalls, from)) {
    const auto at = static_cast<double>(timeline_of(run).measured_between(from, spike.at).ns());
    const auto block = static_cast<std::size_t>(std::clamp(at / length * most_blocks, 0.0, most_blocks - 1.0));
    steady.blocks[block] += static_cast<double>(spike.total.ns()) / length * most_blocks;
  }
  return steady;
}

std::optional<Steady> of_the_whole(const Run& run, std::string_view metric) {
  const auto value = model::metric_named(metric).of(run);
  return value ? std::optional{Steady{*value}} : std::nullopt;
}

constexpr auto all_steady_metrics = std::to_array<SteadyMetric>({
    {"wall", "Time of the job", Unit::ns, 0.1, 2e8, [](const Run& run, WallTime) { return of_the_whole(run, "wall"); },
     SteadyMetric::Kind::level, true},
    {"cpu", "CPU time of the job", Unit::ns, 0.1, 2e8,
     [](const Run& run, WallTime) { return of_the_whole(run, "cpu"); }, SteadyMetric::Kind::level, true},
    {"stop_share", "Time stopped", Unit::share, 0.2, 0.0005, share_in_stops},
    {"pause_share", "Time paused", Unit::share, 0.2, 0.0005, share_in_pauses},
    {"pause_mean", "Mean pause", Unit::ns, 0.2, 2e5, pause_mean},
    {"pause_p50", "Pause p50", Unit::ns, 0.2, 2e5,
     [](const Run& run, WallTime from) { return quantile(run, from, &model::Pauses::p50, 0.5); }},
    {"pause_p99", "Pause p99", Unit::ns, 0.5, 2e6,
     [](const Run& run, WallTime from) { return quantile(run, from, &model::Pauses::p99, 0.99); }},
    {"pause_max", "Longest pause", Unit::ns, 1, 1e8, longest_of<&model::Timeline::pauses>, SteadyMetric::Kind::longest},
    {"stop_max", "Longest stop", Unit::ns, 1, 1e8, longest_of<&model::Timeline::safepoints>,
     SteadyMetric::Kind::longest},
    {"pause_per_gib", "Paused per GiB", Unit::ns, 0.2, 1e6,
     [](const Run& run, WallTime from) { return per_gibibyte(share_in_pauses(run, from), run, from); }},
    {"gc_cpu_rate", "GC CPU, of one core", Unit::share, 0.2, 0.002, gc_cpu_rate},
    {"gc_cpu_per_gib", "GC CPU per GiB", Unit::ns, 0.2, 2e6,
     [](const Run& run, WallTime from) { return per_gibibyte(gc_cpu_rate(run, from), run, from); }},
    {"stall_share", "Time stalled", Unit::share, 0.5, 0.005, stall_share},
    {"allocation_rate", "Allocation", Unit::bytes_per_second, 0.18, 1e5, allocation_rate, SteadyMetric::Kind::load},
    {"promotion_rate", "Promotion", Unit::bytes_per_second, 0.3, 1e5,
     [](const Run& run, WallTime from) { return flow(run, from, &HeapPoint::promoted, &model::Heap::promotion_rate); }},
    {"live_set", "Live set", Unit::bytes, 0.18, 3 << 20,
     [](const Run& run, WallTime) { return of_the_whole(run, "live_set"); }, SteadyMetric::Kind::level},
});

}  // namespace

std::span<const SteadyMetric> steady_metrics() {
  return all_steady_metrics;
}

}  // namespace gcmeter::analysis
