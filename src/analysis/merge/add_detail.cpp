#include "analysis/merge/add_detail.hpp"

#include <algorithm>
#include <cmath>

#include "model/merge.hpp"

namespace gcmeter::analysis {
namespace {

std::int64_t weighted(std::int64_t a, std::int64_t weight_a, std::int64_t b, std::int64_t weight_b) {
  const double share =
      static_cast<double>(weight_b) / std::max(1.0, static_cast<double>(weight_a) + static_cast<double>(weight_b));
  return a + std::llround(static_cast<double>(b - a) * share);
}

void add_phase(model::Phase& total, const model::Phase& part) {
  if (total.spread && part.spread) {
    for (const auto member : {&model::WorkerSpread::min, &model::WorkerSpread::mean, &model::WorkerSpread::max}) {
      WallTime& time = (*total.spread).*member;
      time = WallTime::from_ns(weighted(time.ns(), total.count, ((*part.spread).*member).ns(), part.count));
    }
  }
  add_fields(total, part);
}

void add_heap(model::Heap& total, const model::Heap& part) {
  total.after_mean = weighted(total.after_mean, total.collections, part.after_mean, part.collections);
  add_fields(total, part);
  for (const model::PoolFigures& pool : part.pools) {
    auto same = std::ranges::find(total.pools, pool.name, &model::PoolFigures::name);
    if (same == total.pools.end()) same = total.pools.insert(same, pool);
    add_fields(*same, pool);
  }
}

}  // namespace

void add_phases(std::vector<model::Phase>& total, const std::vector<model::Phase>& part, std::size_t least_depth) {
  std::size_t next = 0;
  for (const model::Phase& phase : part) {
    if (phase.path.size() < least_depth) continue;
    const auto is_same = [&](const model::Phase& known) {
      return known.spread.has_value() == phase.spread.has_value() && known.path == phase.path;
    };
    // Runs mostly have their phases in the same order.
    if (next >= total.size() || !is_same(total[next]))
      next = static_cast<std::size_t>(std::ranges::find_if(total, is_same) - total.begin());
    if (next == total.size()) {
      model::insert_in_tree_order(total, 0, phase);
    } else {
      add_phase(total[next], phase);
    }
    ++next;
  }
}

void add_detail(model::Run& total, const model::Run& part) {
  add_phases(total.phases, part.phases);
  for (const model::Trigger& trigger : part.triggers) {
    auto same = std::ranges::find(total.triggers, trigger.name, &model::Trigger::name);
    if (same == total.triggers.end()) same = total.triggers.insert(same, {trigger.name});
    same->count += trigger.count;
  }
  model::sort_triggers(total.triggers);
  for (const model::CycleKind& kind : part.cycle_kinds) {
    auto same = std::ranges::find(total.cycle_kinds, kind.name, &model::CycleKind::name);
    if (same == total.cycle_kinds.end()) same = total.cycle_kinds.insert(same, {kind.name});
    add_fields(*same, kind);
    same->objects = model::HeapPoint::plus(same->objects, kind.objects);
  }
  std::ranges::copy(part.allocation_sites, std::back_inserter(total.allocation_sites));
  std::ranges::copy(part.allocation_classes, std::back_inserter(total.allocation_classes));
  model::rank_sites(total.allocation_sites);
  model::rank_classes(total.allocation_classes);
  if (total.heap && part.heap) add_heap(*total.heap, *part.heap);
  if (!total.heap) total.heap = part.heap;
  for (const model::PauseBin& bin : part.pause_histogram) model::add_to_histogram(total.pause_histogram, bin);
  for (std::size_t i = 0; i < part.utilisation.size(); ++i) {
    if (i == total.utilisation.size()) total.utilisation.push_back(part.utilisation[i]);
    total.utilisation[i].minimum = std::min(total.utilisation[i].minimum, part.utilisation[i].minimum);
  }
}

void gather_worst_stops(model::Profile& profile) {
  std::vector<model::Stop>& worst = profile.total.worst_stops;
  const auto origin = profile.total.start_time;
  worst.clear();
  WallTime earlier_runs;
  for (const model::Run& run : profile.runs) {
    if (run.may_repeat) continue;
    // Without dates, runs are laid end to end.
    const WallTime offset =
        origin && run.start_time ? std::max(WallTime{*run.start_time - *origin}, WallTime{}) : earlier_runs;
    for (model::Stop stop : run.worst_stops) {
      stop.start = sum(stop.start, std::optional{offset});
      if (profile.runs.size() > 1) stop.run = &run - profile.runs.data();
      worst.push_back(std::move(stop));
    }
    std::ranges::stable_sort(worst, std::greater{}, &model::Stop::stopped);
    worst.resize(std::min(worst.size(), model::worst_stops_kept));
    earlier_runs += run.wall.value_or(WallTime{});
  }
}

}  // namespace gcmeter::analysis
