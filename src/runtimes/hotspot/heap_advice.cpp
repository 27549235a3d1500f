// Chooses a heap and a container from the model, or says why none can be chosen.
#include <fmt/format.h>

#include <cmath>

#include "core/text.hpp"
#include "model/metric.hpp"
#include "runtimes/hotspot/heap_model.hpp"
#include "runtimes/hotspot/native_remedies.hpp"
#include "runtimes/hotspot/sizing.hpp"

namespace gcmeter::runtimes::hotspot {
namespace {

constexpr double fewest_to_size_by = 5;
constexpr WallTime shortest_to_size_by{std::chrono::seconds{3}};
constexpr std::string_view what_to_size_by =
    "Record a stretch of steady load, with its peak, in which the heap is collected at least five times.";

/// The metric's value, leaning the safe way. Nothing if the model does not predict it.
std::optional<double> predicted_value(const model::Metric& metric, const model::HeapCost& cost, const model::Run& run) {
  const auto leaning = [](const model::Predicted& figure) {
    return figure.estimate + ((figure.high - figure.estimate) / 4);
  };
  const double wall = static_cast<double>(run.wall.value_or(WallTime{}).ns());
  const std::string_view name = metric.name;
  if (name == "stopped_share") return leaning(cost.busiest_share);
  if (name == "stopped" || name == "pause_total") return leaning(cost.stopped_share) * wall;
  if (name == "pause_max" || name == "pause_p99" || name == "stop_max") return leaning(cost.long_pause);
  if (name == "full_collections") return cost.full_collections;
  // Every advised heap has the margin against stalls.
  if (name == "stalled" || name == "stall_max") return 0;
  if (!cost.gc_cpus || !run.cpu || !run.cpu->gc) return std::nullopt;
  const double gc = leaning(*cost.gc_cpus) * wall;
  if (name == "gc_cpu") return gc;
  return name == "gc_share" ? std::optional{gc / (gc + static_cast<double>((run.cpu->process - *run.cpu->gc).ns()))}
                            : std::nullopt;
}

/// Empty if the run shows its live set, or a bound of it that holds.
std::string why_live_set_is_unknown(const Case& c, const Demand& demand) {
  const std::string live = core::size_text(std::llround(demand.live));
  if (c.has(out_of_memory))
    return "It ran out of memory, so all that is sure is that it needs more. Run it in a larger heap, and size that "
           "run.";
  if (demand.collections + demand.fulls < fewest_to_size_by || c.run.wall < shortest_to_size_by) {
    return fmt::format("The run is too short: it has {:.0f} collections in {}. At most {} were alive then. {}",
                       demand.collections + demand.fulls, core::duration_text(std::llround(demand.wall)), live,
                       what_to_size_by);
  }
  if (c.is_job || (!demand.is_growing && !c.has(live_set_growing))) return "";
  if (!demand.shows_live) {
    return fmt::format(
        "The old generation was still filling, and no collection showed how much of that is alive. At most {} were. "
        "Record for longer, or have `jcmd PID GC.run` make a full collection under load. If the run is a whole job, "
        "add --job.",
        live);
  }
  return fmt::format(
      "What is alive was still growing, and had reached at most {}. Record until it is steady. If the run is "
      "a whole job, add --job.",
      live);
}

/// Classes, compiled code, threads, buffers and the collector's own tables, with a quarter to spare.
void add_container(const Case& c, model::SizeAdvice& advice) {
  constexpr std::int64_t code_of_the_jvm = 32 * mebibyte;
  constexpr std::int64_t step = 32 * mebibyte;
  const auto measured = held_beside_the_heap(c);
  const model::PoolFigures* classes = pool_of(c.run, model::Pool::metaspace);
  // Compiled code and the compilers' own memory go along with the classes.
  const std::int64_t estimated =
      (128 * mebibyte) + (2 * (classes ? bounded(std::max(classes->after_max, classes->after_last)) : 64 * mebibyte)) +
      bounded(c.run.memory ? c.run.memory->direct_bytes : std::nullopt);
  const std::int64_t beside = measured.value_or(std::max(estimated, bounded(c.run.peak_rss_bytes) - heap_capacity(c)));
  const std::int64_t needed = advice.heap + (advice.heap / 16) + beside + (beside / 4) + code_of_the_jvm;
  advice.container = (needed + step - 1) / step * step;
  advice.container_is_estimated = !measured;
  const double percent =
      std::floor(1000 * static_cast<double>(advice.heap) / static_cast<double>(advice.container)) / 10;
  // The JVM takes the third in place of the second where memory is small, and needs it to go below 125 MiB.
  const bool is_small = advice.container < 256 * mebibyte || advice.heap < 128 * mebibyte;
  advice.share_options = fmt::format("-XX:InitialRAMPercentage={0:.1f} -XX:MaxRAMPercentage={0:.1f}{1}", percent,
                                     is_small ? fmt::format(" -XX:MinRAMPercentage={:.1f}", percent) : "");
}

std::optional<std::int64_t> chosen_heap(const HeapModel& heaps, const Case& c, std::string& refusal) {
  const model::HeapCost any = heaps.cost_at(heaps.least_safe()).value_or(model::HeapCost{});
  for (const model::Budget& goal : c.goals) {
    if (predicted_value(*goal.metric, any, c.run)) continue;
    refusal = fmt::format("{} cannot be predicted from this input. `gcmeter tune` tries any goal by experiment.",
                          goal.metric->name);
    return std::nullopt;
  }
  if (c.goals.empty()) return heaps.knee();
  const auto heap = heaps.least_that([&c](const model::HeapCost& cost) {
    return std::ranges::all_of(
        c.goals, [&](const model::Budget& goal) { return predicted_value(*goal.metric, cost, c.run) <= goal.limit; });
  });
  if (!heap)
    refusal = "No heap is predicted to meet the goals under this collector. `gcmeter tune` also tries the others.";
  return heap;
}

model::SizeAdvice advice_for(const HeapModel& heaps, const Case& c, std::int64_t heap) {
  // Just past 32 GiB, a heap holds less than just below.
  const bool had_narrow_pointers =
      heap_size(c) <= largest_compressed_heap && c.run.subject.collector != model::Collector::zgc;
  if (had_narrow_pointers && heap > largest_compressed_heap)
    heap = heaps.least_safe() <= largest_compressed_heap && heap < clearly_past_compression ? largest_compressed_heap
                                                                                            : rounded_up(heap / 2 * 3);
  model::SizeAdvice advice{heap, heaps.cost_at(heap).value_or(model::HeapCost{})};
  // Both sizes are always stated, and so is a young generation that the prediction keeps.
  const model::Run unsized{.subject = c.run.subject, .settings = {.soft_max_heap = c.run.settings.soft_max_heap}};
  advice.options = fixed_heap(unsized, heap);
  if (const auto young = heaps.fixed_young(); young && !c.run.settings.fixed_young)
    advice.options.push_back(size_option("-Xmn", std::max(*young, mebibyte)));
  add_container(c, advice);
  return advice;
}

std::vector<std::int64_t> heaps_to_show(const HeapModel& heaps, const model::ServiceSizing& sizing) {
  const std::int64_t middle = sizing.advice ? sizing.advice->heap : heaps.knee();
  std::vector<std::int64_t> sizes{sizing.present_heap, middle, rounded_up(middle / 4 * 3), rounded_up(middle / 2 * 3)};
  for (std::int64_t heap = rounded_up(std::min(middle, sizing.present_heap) / 2);
       heap <= 2 * std::max(middle, sizing.present_heap); heap *= 2) {
    if (std::ranges::none_of(sizes, [heap](std::int64_t other) { return 8 * std::abs(heap - other) < heap; }))
      sizes.push_back(heap);
  }
  std::ranges::sort(sizes);
  sizes.erase(std::ranges::unique(sizes).begin(), sizes.end());
  return sizes;
}

}  // namespace

model::ServiceSizing HotSpot::size(const model::Run& run, const model::SizeRequest& request) const {
  const model::Evidence none;
  const Case c{run, none.trends, none.account, request.goals, request.is_job || is_job(run)};
  model::ServiceSizing sizing{.present_heap = heap_capacity(c), .wall = run.wall.value_or(WallTime{})};
  if (run.costs && run.wall) sizing.present_share = core::ratio(run.costs->stopped, *run.wall);
  // Parallel and Serial leave one survivor space out of what they call their capacity.
  if (8 * sizing.present_heap >= 7 * heap_size(c)) sizing.present_heap = heap_size(c);
  const auto heaps = HeapModel::of(run, c.is_job);
  if (!heaps) {
    sizing.refusal =
        Demand::of(run)
            ? "Only Serial, Parallel, G1, ZGC and Shenandoah can be sized, and the input must show which it is."
            : fmt::format("The input lacks two collections with their times and sizes. {}", what_to_size_by);
    if (!Demand::of(run) && model::traits_of(run.subject.collector).is_concurrent)
      sizing.refusal += " Under this collector only a GC log or a recording has them.";
    sizing.is_in_trouble = c.has(out_of_memory);
    return sizing;
  }
  const Demand& demand = heaps->demand();
  sizing.live_at_most = std::llround(demand.live);
  sizing.busiest_from = time_in_run(run, demand.busiest_from);
  sizing.busiest_to = time_in_run(run, demand.busiest_to);
  sizing.refusal = why_live_set_is_unknown(c, demand);
  sizing.is_in_trouble = c.has(out_of_memory) || c.has(live_set_growing);
  if (const auto heap = sizing.refusal.empty() ? chosen_heap(*heaps, c, sizing.refusal) : std::nullopt)
    sizing.advice = advice_for(*heaps, c, *heap);
  for (const std::int64_t heap : request.heaps.empty() ? heaps_to_show(*heaps, sizing) : request.heaps)
    sizing.sizes.push_back({heap, c.has(out_of_memory) ? std::nullopt : heaps->cost_at(heap)});
  if (sizing.advice && !demand.shows_live)
    sizing.notes.emplace_back(
        "No collection took in the old generation, so all that it holds counts as alive. Less may do.");
  if (sizing.advice && !(run.memory && run.memory->container))
    sizing.notes.emplace_back("The container is for this JVM alone. Add any other processes, and files in /dev/shm.");
  if (const auto young = heaps->fixed_young())
    sizing.notes.push_back(fmt::format("An option holds the young generation at {}, and each prediction keeps that.",
                                       core::size_text(*young)));
  return sizing;
}

}  // namespace gcmeter::runtimes::hotspot
