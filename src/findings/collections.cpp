#include "findings/collections.hpp"

#include <algorithm>
#include <numeric>

namespace gcmeter::findings {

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

}  // namespace gcmeter::findings
