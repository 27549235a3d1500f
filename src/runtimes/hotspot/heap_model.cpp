#include "runtimes/hotspot/heap_model.hpp"

#include <cmath>

#include "runtimes/hotspot/sizing.hpp"

namespace gcmeter::runtimes::hotspot {
namespace {

// HotSpot's own defaults.
constexpr double eden_of_young = 0.8;
constexpr double most_young_in_g1 = 0.6;
constexpr double reserve_of_g1 = 0.1;
constexpr double marking_threshold = 0.45;
constexpr double warm_up_cycles = 3;

/// A full collection takes about so long for each byte that is alive, where the run had none to show it.
constexpr double ns_to_compact_a_byte = 1.5;
constexpr std::int64_t largest_heap = std::int64_t{1} << 42;

model::Predicted around(double estimate, double factor, double more_above = 1) {
  return {estimate / factor, estimate, estimate * factor * more_above};
}

model::Predicted as_share(model::Predicted share) {
  return {std::min(share.low, 1.0), std::min(share.estimate, 1.0), std::min(share.high, 1.0)};
}

}  // namespace

std::optional<HeapModel> HeapModel::of(const model::Run& run, bool is_job) {
  using enum model::Collector;
  const auto collector = run.subject.collector;
  if (collector != g1 && collector != serial && collector != parallel && collector != zgc && collector != shenandoah)
    return std::nullopt;
  auto demand = Demand::of(run);
  // No part of a job goes on for longer than it did, so the whole of it is what counts.
  if (demand && is_job) {
    demand->busiest_factor = 1;
    demand->late_promotion = 0;
    demand->busiest_from = {};
    demand->busiest_to = run.wall.value_or(WallTime{});
  }
  return demand ? std::optional{HeapModel{run, std::move(*demand)}} : std::nullopt;
}

HeapModel::HeapModel(const model::Run& run, Demand demand)
    : demand_{std::move(demand)},
      traits_{model::traits_of(run.subject.collector)},
      young_share_{
          1 / (1 + static_cast<double>(std::clamp<std::int64_t>(given_number(run, "NewRatio").value_or(2), 1, 99)))},
      pause_goal_{static_cast<double>(g1_pause_goal(run).value_or(g1_default_goal).ns())} {
  if (run.settings.fixed_young && !traits_.is_concurrent)
    fixed_young_ = static_cast<double>(bounded(run.settings.fixed_young));
  // A log does not have the options, but its old generation has what the young one leaves.
  const model::PoolFigures* old = pool_of(run, model::Pool::old);
  if (traits_.has_fixed_generations && !run.subject.options && demand_.has_one_size && old != nullptr &&
      old->capacity) {
    const double heap = std::max(demand_.capacity, static_cast<double>(bounded(run.settings.initial_heap)));
    const double young = heap - static_cast<double>(bounded(old->capacity));
    if (young > 0 && (young < 0.25 * heap || young > 0.4 * heap)) fixed_young_ = young;
  }
  if (run.cpu && run.cpu->gc) gc_cpus_ = static_cast<double>(run.cpu->gc->ns()) / demand_.wall;
  calibrate_room();
}

std::optional<std::int64_t> HeapModel::fixed_young() const {
  return fixed_young_ ? std::optional{std::llround(*fixed_young_)} : std::nullopt;
}

double HeapModel::old_space(double heap) const {
  return heap - fixed_young_.value_or(traits_.has_fixed_generations ? young_share_ * heap : 0);
}

double HeapModel::room(double heap, double left) const {
  const double least = heap / 50;
  if (traits_.is_concurrent)
    return std::max(heap - demand_.live - std::min(demand_.in_a_cycle, (heap - demand_.live) / 4), least);
  if (traits_.has_fixed_generations || fixed_young_) return std::max(eden_of_young * (heap - old_space(heap)), 1.0);
  // G1 collects its old regions before garbage has taken much of the room.
  const double in_use = std::min(left, demand_.live + ((heap - demand_.live) / 3));
  return std::max(std::min(most_young_in_g1 * heap, used_of_free_room_ * (((1 - reserve_of_g1) * heap) - in_use)),
                  least);
}

double HeapModel::fillings(std::optional<double> heap) const {
  const bool is_constant = demand_.has_one_size || traits_.is_concurrent;
  double sum = 0;
  for (const Demand::Stretch& each : demand_.stretches)
    sum += each.allocated / room(heap.value_or(is_constant ? demand_.capacity : each.capacity), each.left);
  return sum;
}

/// Where free space is what limits G1's eden, the run's collections show how much of it G1 keeps to copy into.
void HeapModel::calibrate_room() {
  const bool is_short_of_room = demand_.live > (1 - reserve_of_g1 - most_young_in_g1) * demand_.capacity;
  if (traits_.has_fixed_generations || traits_.is_concurrent || fixed_young_ || !demand_.has_one_size ||
      !is_short_of_room || 2 * demand_.longest_partial > pause_goal_)
    return;
  // It never needs more than half, since all of eden can then be copied.
  while (used_of_free_room_ > 0.5 && fillings({}) < demand_.collections) used_of_free_room_ -= 0.01;
}

double HeapModel::collections_at(double heap) const {
  const double then = fillings(heap);
  const double now = fillings({});
  if (now <= 0) return demand_.collections;
  // Generations that grew by themselves say nothing of the sizes that a fixed heap gives them.
  if (traits_.has_fixed_generations && !demand_.has_one_size) return then;
  // Some collections come whatever the room is: in a start, or to meet G1's pause goal.
  double regardless = traits_.has_fixed_generations ? 0 : std::max(demand_.collections - now, 0.0);
  if (traits_.is_concurrent) regardless = std::min(warm_up_cycles, demand_.collections / 2);
  return regardless + ((demand_.collections - regardless) * then / now);
}

double HeapModel::fulls_at(double heap) const {
  // Under the other collectors a full collection is a failure, which the margin of `least_safe` is to prevent.
  if (!traits_.has_fixed_generations) return heap <= demand_.capacity ? demand_.fulls : 0;
  const auto expected = [this](double size) {
    const double old = old_space(size);
    const double filled = demand_.stretches.front().left + demand_.promoted;
    return std::max(filled - old, 0.0) / std::max(old - demand_.live, old / 20);
  };
  const double now = expected(demand_.capacity);
  return demand_.fulls > 0 && now > 0 && demand_.has_one_size ? demand_.fulls * expected(heap) / now : expected(heap);
}

std::int64_t HeapModel::least_safe() const {
  // A few collections may have missed the moment when most was alive.
  const double live = demand_.live * (1 + (2 / (demand_.collections + demand_.fulls)));
  double heap = (1.4 * live) + fixed_young_.value_or(8 * mebibyte);
  if (traits_.has_fixed_generations)
    heap = fixed_young_ ? (1.3 * live) + *fixed_young_ : 1.3 * live / (1 - young_share_);
  if (traits_.is_concurrent) {
    // The collector starts a cycle in time for twice the usual rate of allocation, and a cycle may take twice as long.
    heap = (1.3 * live) + (4 * demand_.in_a_cycle) + (16 * mebibyte);
  }
  if (!traits_.has_fixed_generations && (demand_.fulls > 0 || demand_.has_stalls))
    heap = std::max(heap, 1.5 * demand_.capacity);
  return rounded_up(std::llround(std::clamp<double>(heap, 16 * mebibyte, largest_heap)));
}

std::optional<model::HeapCost> HeapModel::cost_at(std::int64_t bytes) const {
  const auto heap = static_cast<double>(bytes);
  const Demand& had = demand_;
  if (heap < had.capacity &&
      (old_space(heap) <= 0 || (traits_.has_fixed_generations ? heap : old_space(heap)) < 1.05 * had.live))
    return std::nullopt;
  const double collections = std::max(collections_at(heap), 0.1);
  const double fulls = fulls_at(heap);
  const double one_full = had.fulls > 0 ? had.for_fulls / had.fulls : ns_to_compact_a_byte * had.live;
  const double ordinary = (collections * had.for_each_pause) + had.for_lasting_data;
  double for_old =
      had.for_old * std::max(had.capacity - had.live, had.capacity / 10) / std::max(heap - had.live, heap / 10);
  if (traits_.has_concurrent_cycles && had.for_old == 0 && had.live > marking_threshold * heap) for_old = ordinary / 5;
  const double for_room = ordinary + for_old + (fulls * one_full);
  // However long it takes for the old generation to fill, a service gets there.
  const double lasting_fulls = traits_.has_fixed_generations
                                   ? had.late_promotion * had.wall / std::max(old_space(heap) - had.live, heap / 30)
                                   : 0;
  const double busiest = (had.busiest_factor * (ordinary + for_old)) + (std::max(fulls, lasting_fulls) * one_full);

  const double ordinary_now = std::max((had.collections * had.for_each_pause) + had.for_lasting_data, 1.0);
  double pause = had.longest_partial * std::max(ordinary / collections / (ordinary_now / had.collections), 0.7);
  if (traits_.has_concurrent_cycles) pause = std::min(pause, std::max(had.longest_partial, pause_goal_));
  if (std::max(fulls, lasting_fulls) >= 0.5) pause = std::max(pause, one_full);

  // The ranges come from measurement. They widen with the distance from what was seen, and with few collections.
  const double doubt = (0.15 * std::abs(std::log2(heap / had.capacity))) + (0.6 / std::sqrt(had.collections));
  const bool is_tight = bytes < least_safe();
  const double above = is_tight ? 2 : 1;
  const double of_times = (traits_.is_concurrent ? 2.2 : 1.4) + doubt;
  model::HeapCost cost{
      around((collections + fulls) * 1e9 / had.wall, (traits_.is_concurrent ? 1.4 : 1.1) + doubt, above),
      as_share(around((for_room + had.for_others) / had.wall, of_times, above)),
      as_share(around((busiest + had.for_others) / had.wall, of_times, above)),
      around(pause, of_times + 0.3, above),
      std::nullopt,
      fulls,
      is_tight};
  const double more_work =
      traits_.is_concurrent ? collections / had.collections : for_room / (ordinary_now + had.for_old + had.for_fulls);
  if (gc_cpus_) cost.gc_cpus = around(*gc_cpus_ * more_work, 1.4 + doubt, above);
  return cost;
}

std::optional<std::int64_t> HeapModel::least_that(const std::function<bool(const model::HeapCost&)>& suffices) const {
  const std::int64_t most =
      std::min(64 * std::max<std::int64_t>(least_safe(), std::llround(demand_.capacity)), largest_heap);
  for (std::int64_t heap = least_safe(); heap <= most; heap = rounded_up(heap + 1)) {
    if (const auto cost = cost_at(heap); cost && suffices(*cost)) return heap;
  }
  return std::nullopt;
}

std::int64_t HeapModel::knee() const {
  constexpr double slight_gain = 0.005;
  const auto share_at = [this](std::int64_t heap) {
    return cost_at(heap).value_or(model::HeapCost{}).busiest_share.estimate;
  };
  const std::int64_t present = rounded_up(std::llround(demand_.capacity));
  // Nobody pays for many times the memory that is needed without a goal that asks for it.
  const std::int64_t most = std::min(std::max({8 * least_safe(), 1024 * mebibyte, present}), largest_heap);
  std::int64_t heap = least_safe();
  // Where pauses take most of the time, a share says little of what is gained.
  while (!traits_.is_concurrent && heap < most &&
         (share_at(heap) - share_at(2 * heap) > std::max(slight_gain, share_at(heap) / 5) || share_at(heap) >= 1))
    heap = rounded_up(heap + 1);
  const bool is_worth_it =
      present < least_safe() || share_at(present) - share_at(heap) > slight_gain || share_at(heap) >= 1;
  return heap > present && !is_worth_it ? present : heap;
}

}  // namespace gcmeter::runtimes::hotspot
