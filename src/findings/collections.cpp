#include "findings/collections.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace gcmeter::findings {
namespace {

std::int64_t whole_bytes(double bytes) {
  return bounded(std::llround(std::clamp(bytes, 0.0, 1e15)));
}

}  // namespace

std::int64_t all_collections(const Case& c) {
  std::int64_t with_a_trigger = 0;
  for (const auto& each : c.trends.by_motive) with_a_trigger += each.collections;
  // An old log may name the trigger of a few collections only.
  return std::max(with_a_trigger, c.run.heap ? c.run.heap->collections : 0);
}

Count all_pauses(const Case& c) {
  Count all;
  for (const auto& each : c.trends.by_motive) all = all + each.pauses;
  return all;
}

Count fulls_for_room(const Case& c) {
  return c.trends.of(Motive::heap).fulls + c.trends.of(Motive::humongous).fulls;
}

Count partial_pauses(const Case& c) {
  Count partial;
  for (const Motive motive : {Motive::heap, Motive::gc_locker}) {
    const model::Trends::ByMotive& these = c.trends.of(motive);
    partial = partial + Count{these.pauses.count - these.fulls.count, these.pauses.paused - these.fulls.paused,
                              these.pauses.longest};
  }
  return partial;
}

bool are_frequent(const Case& c, std::int64_t collections) {
  return c.run.wall && static_cast<double>(collections) >= c.run.wall->seconds() / 10;
}

StopTest stops_for(std::function<bool(Motive)> is_wanted) {
  return [is_wanted = std::move(is_wanted)](const model::Stop& stop) {
    return std::ranges::any_of(stop.pauses, is_wanted, &model::Stop::Pause::motive);
  };
}

Found collections_for(const Case& c, Motive motive, std::string_view why) {
  const model::Trends::ByMotive& these = c.trends.of(motive);
  Found found{.cost = these.pauses.paused, .is_shown_by = stops_for([motive](Motive each) { return each == motive; })};
  found.add(std::string{"{count} of {collections} collections were "}.append(why) + '.',
            {{"count", these.collections}, {"collections", all_collections(c)}});
  if (these.pauses.count > 0) {
    found.add("Their pauses took {paused_ns}, and the longest {longest_ns}.",
              {{"paused_ns", these.pauses.paused.ns()}, {"longest_ns", these.pauses.longest.ns()}});
  }
  found.facts.emplace_back("full_collections", these.fulls.count);
  return found;
}

bool ran_out_of_room(const model::Stop& stop) {
  return std::ranges::any_of(stop.pauses, [](const model::Stop::Pause& pause) {
    return (pause.is_full || (pause.failure && pause.failure != model::pinned_failure)) &&
           (is_for_room(pause.motive) || pause.motive == Motive::gc_locker);
  });
}

bool is_beyond_any_work(const Case& c, const model::Stop& stop) {
  // A full collection on one thread of an old machine takes a third of this for each GiB.
  constexpr double most_seconds_for_a_gibibyte = 30;
  const double gibibytes = static_cast<double>(heap_capacity(c)) / (1024 * mebibyte);
  return gibibytes > 0 && stop.paused().seconds() > most_seconds_for_a_gibibyte * std::max(gibibytes, 0.25);
}

void add_cost_of_partial_pauses(const Case& c, Found& found) {
  const WallTime all = partial_pauses(c).paused + fulls_for_room(c).paused;
  const std::int64_t others_ns = std::max(all - found.cost, WallTime{}).ns();
  // Twice the heap has twice the young generation. Where that has only what the live set leaves, it has far more.
  const bool has_fixed_generations = model::traits_of(c.run.subject.collector).has_fixed_generations;
  found.beyond_cure = WallTime::from_ns(others_ns / (has_fixed_generations ? 2 : 4));
  found.cost += WallTime::from_ns(others_ns) - found.beyond_cure;
}

std::int64_t bounded(std::optional<std::int64_t> bytes) {
  return std::clamp<std::int64_t>(bytes.value_or(0), 0, std::int64_t{1} << 46);
}

const model::PoolFigures* pool_of(const model::Run& run, model::Pool pool) {
  if (!run.heap) return nullptr;
  const auto found = std::ranges::find(run.heap->pools, pool, &model::PoolFigures::name);
  return found == run.heap->pools.end() ? nullptr : &*found;
}

std::int64_t heap_capacity(const Case& c) {
  if (c.run.heap && c.run.heap->capacity) return bounded(c.run.heap->capacity);
  std::int64_t most = 0;
  for (const model::HeapPoint& point : c.trends.after_any) most = std::max(most, point.before);
  return bounded(most);
}

std::int64_t heap_size(const Case& c) {
  return c.run.settings.max_heap ? bounded(c.run.settings.max_heap) : heap_capacity(c);
}

std::int64_t live_at_most(const Case& c) {
  return c.run.heap ? bounded(c.run.heap->live.value_or(c.run.heap->after_max)) : 0;
}

std::optional<std::int64_t> usual_live(const Case& c) {
  const std::vector<model::HeapPoint>& all = c.trends.after_any;
  std::optional<std::int64_t> least;
  for (const model::HeapPoint& point : c.trends.after_whole) {
    if (point.at.ns() >= std::midpoint(all.front().at.ns(), all.back().at.ns()))
      least = std::min(least.value_or(live_at_most(c)), point.after);
  }
  return least;
}

std::optional<bool> is_crowded(const Case& c) {
  const model::Trends::Fulls& fulls = c.trends.fulls;
  const std::optional<std::int64_t> live = usual_live(c);
  if (heap_size(c) == 0 || (fulls.measured == 0 && !live)) return std::nullopt;
  if (fulls.measured == 0) return 2 * live.value_or(0) >= heap_size(c);
  const double half = 0.5 * static_cast<double>(fulls.measured);
  const bool is_grown = 10 * heap_capacity(c) >= 8 * heap_size(c);
  const bool has_own_space =
      !c.run.subject.collector || model::traits_of(c.run.subject.collector).has_fixed_generations;
  return fulls.left >= half * static_cast<double>(heap_size(c)) ||
         (has_own_space && is_grown && fulls.old_left >= half);
}

std::int64_t usual_eden(const Case& c) {
  return whole_bytes(c.trends.young.mean(c.trends.young.allocated));
}

std::int64_t usual_room(const Case& c) {
  return whole_bytes(c.trends.young.mean(c.trends.young.capacity - c.trends.young.left));
}

double promoted_share(const Case& c) {
  return c.trends.young.allocated > 0 ? std::clamp(c.trends.young.promoted / c.trends.young.allocated, 0.0, 1.0) : 0;
}

bool is_eden_held_down(const Case& c) {
  // Left to themselves, collectors give eden a quarter of the free room or more once collections are this frequent.
  // G1 starts with less, and takes a dozen or two of collections to get there.
  constexpr std::int64_t fewest_collections = 30;
  const model::Trends::YoungFlow& flow = c.trends.young;
  return flow.with_small_eden >= fewest_collections && 5 * flow.with_small_eden >= 4 * flow.collections &&
         4 * usual_eden(c) <= usual_room(c) && c.run.wall &&
         static_cast<double>(partial_pauses(c).count) >= c.run.wall->seconds() / 2;
}

std::int64_t growth_of_eden(const Case& c) {
  // Where little memory is at stake, more of it is cheaper than a second try.
  return usual_eden(c) < 100 * mebibyte ? 10 : 4;
}

}  // namespace gcmeter::findings
