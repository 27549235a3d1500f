#include "runtimes/hotspot/demand.hpp"

#include <algorithm>

#include "findings/collections.hpp"
#include "model/vocabulary.hpp"

namespace gcmeter::runtimes::hotspot {
namespace {

using Stretch = Demand::Stretch;

/// A collector copies about a byte in a nanosecond, and copies an object a few times before it promotes it.
constexpr double ns_to_promote_a_byte = 3;
constexpr double notable_pacing = 0.005;

double number(std::optional<std::int64_t> value) {
  return static_cast<double>(findings::bounded(value));
}

double time_of(const model::Run& run, model::Reason reason) {
  return run.costs ? static_cast<double>(model::time_in(run.costs->by_reason, reason).ns()) : 0;
}

/// The least that was left in a part of the run, which is given in twelfths.
double least_left(const Demand& demand, int from, int to) {
  double least = demand.capacity;
  const auto last = static_cast<double>(demand.stretches.back().end.ns());
  for (const Stretch& each : demand.stretches) {
    const auto at = static_cast<double>(each.end.ns());
    if (12 * at >= from * last) least = std::min(least, each.left);
    if (12 * at >= to * last) break;
  }
  return least;
}

/// Either it ends higher than ever, or its low points keep rising.
bool grows_at_its_end(const Demand& demand, bool is_concurrent) {
  const auto is_above = [](double later, double earlier) { return later > (1.1 * earlier) + (4 * model::mebibyte); };
  const double highest = std::ranges::max(demand.stretches, {}, &Stretch::left).left;
  const bool ends_highest = !is_concurrent && demand.stretches.back().left >= 0.95 * highest;
  return (ends_highest && is_above(least_left(demand, 11, 12), least_left(demand, 6, 12))) ||
         (is_above(least_left(demand, 9, 12), least_left(demand, 6, 12)) &&
          is_above(least_left(demand, 6, 12), least_left(demand, 3, 12)));
}

/// It lasts a fifth of the run, or ten minutes if that is less.
void find_busiest_stretch(const model::Timeline& timeline, Demand& demand) {
  const double width = std::min(demand.wall / 5, 600e9);
  const std::vector<Stretch>& all = demand.stretches;
  double total = all.front().allocated;
  double most = 0;
  double inside = 0;
  demand.busiest_to = WallTime::from_ns(static_cast<std::int64_t>(demand.wall));
  for (std::size_t first = 0, last = 1; last < all.size(); ++last) {
    total += all[last].allocated;
    inside += all[last].allocated;
    const auto span_from = [&](std::size_t index) {
      return static_cast<double>(timeline.measured_between(all[index].end, all[last].end).ns());
    };
    while (first + 1 < last && span_from(first + 1) >= width) inside -= all[++first].allocated;
    if (span_from(first) < width || inside / span_from(first) <= most) continue;
    most = inside / span_from(first);
    demand.busiest_from = all[first].end;
    demand.busiest_to = all[last].end;
  }
  demand.busiest_factor = total > 0 ? std::max(most * demand.wall / total, 1.0) : 1;
}

double time_stalled(const model::Run& run) {
  const model::Stalls stalls = run.stalls.value_or(model::Stalls{});
  // Pacing has only a sum over threads. As many of them as there are CPUs could have run at once.
  return stalls.covered ? static_cast<double>(stalls.covered->ns())
                        : static_cast<double>(stalls.total.ns()) / run.cpus.value_or(1);
}

/// The share of the run in which the application did not wait for memory. A twentieth is as low as it can be trusted.
double share_running(const model::Run& run, const Demand& demand) {
  return std::max(1 - ((time_stalled(run) + demand.for_fulls) / demand.wall), 0.05);
}

void add_costs(const model::Run& run, const model::Pauses& pauses, bool is_concurrent, Demand& demand) {
  using enum model::Reason;
  const double ordinary = time_of(run, young) + time_of(run, unknown) + (is_concurrent ? time_of(run, marking) : 0);
  demand.for_old = is_concurrent ? 0 : time_of(run, mixed) + time_of(run, marking);
  demand.for_fulls = time_of(run, full);
  demand.for_others = time_of(run, requested) + time_of(run, metadata) + time_of(run, not_gc);
  demand.fulls = demand.for_fulls > 0 ? std::max(number(pauses.full), 1.0) : 0;
  demand.collections = std::max(demand.collections - demand.fulls, 1.0);
  // The usual pause has only what is in flight. What the others take beyond it goes to data that lasts, as does the
  // copying of all that is promoted.
  const double in_usual_pauses = pauses.p50 ? demand.collections * static_cast<double>(pauses.p50->ns()) : ordinary;
  demand.for_lasting_data =
      is_concurrent
          ? 0
          : std::min(std::max(ordinary - in_usual_pauses, ns_to_promote_a_byte * demand.promoted), 0.9 * ordinary);
  demand.for_each_pause = (ordinary - demand.for_lasting_data) / demand.collections;
  for (const model::Stop& stop : run.worst_stops) {
    if (!stop.pauses.empty() && std::ranges::none_of(stop.pauses, &model::Stop::Pause::is_full))
      demand.longest_partial = std::max(demand.longest_partial, static_cast<double>(stop.stopped.ns()));
  }
  if (demand.longest_partial == 0) demand.longest_partial = 3 * ordinary / demand.collections;
}

}  // namespace

std::optional<Demand> Demand::of(const model::Run& run) {
  if (!run.timeline || run.timeline->heap.size() < 2 || !run.heap || !run.pauses || !run.costs || !run.wall ||
      *run.wall <= WallTime{})
    return std::nullopt;
  const bool is_concurrent = model::traits_of(run.subject.collector).is_concurrent;
  Demand demand{.wall = static_cast<double>(run.wall->ns()), .collections = number(run.heap->collections)};
  double smallest = 1e18;
  for (const model::HeapPoint& point : run.timeline->heap) {
    const double capacity = number(point.capacity ? point.capacity : run.settings.max_heap.value_or(point.before));
    demand.stretches.push_back(
        {point.at, number(point.allocated.value_or(point.before - point.after)), number(point.after), capacity});
    demand.capacity = std::max(demand.capacity, capacity);
    smallest = std::min(smallest, capacity);
    demand.promoted += number(point.promoted);
    if (2 * run.timeline->measured_between({}, point.at).ns() > run.wall->ns())
      demand.late_promotion += 2 * number(point.promoted) / demand.wall;
  }
  if (demand.capacity == 0) return std::nullopt;
  // Parallel does not count a survivor space, whose size moves.
  demand.has_one_size = smallest >= 0.85 * demand.capacity;
  demand.shows_live = run.heap->live.has_value();
  demand.live = std::max<double>(number(run.heap->live.value_or(run.heap->after_max)), model::mebibyte);
  demand.is_growing = grows_at_its_end(demand, is_concurrent);
  find_busiest_stretch(*run.timeline, demand);
  add_costs(run, *run.pauses, is_concurrent, demand);
  const double rate = demand.busiest_factor * number(run.heap->allocation_rate) / 1e9 / share_running(run, demand);
  demand.in_a_cycle = std::max(number(run.heap->after_max) - demand.live,
                               rate * static_cast<double>(model::time_in_cycles(run).ns()) / demand.collections);
  // Shenandoah's pacing has no count, and there is a trace of it even in a roomy heap.
  demand.has_stalls = (run.stalls && run.stalls->count > 0) || time_stalled(run) >= notable_pacing * demand.wall;
  return demand;
}

}  // namespace gcmeter::runtimes::hotspot
