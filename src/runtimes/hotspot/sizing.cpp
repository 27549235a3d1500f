#include "runtimes/hotspot/sizing.hpp"

#include <algorithm>
#include <cmath>

#include "model/sums.hpp"
#include "runtimes/hotspot/heap_model.hpp"
#include "runtimes/hotspot/native_remedies.hpp"

namespace gcmeter::runtimes::hotspot {
namespace {

/// Below it, memory is cheaper than a second try.
constexpr std::int64_t small_heap = 1024 * mebibyte;

/// Returns the size to ask for, and says in the evidence if that loses compressed pointers.
std::int64_t around_compression(const Case& c, std::int64_t wanted, Found& found) {
  const std::int64_t now = heap_size(c);
  if (wanted <= largest_compressed_heap || now > largest_compressed_heap + (512 * mebibyte) ||
      c.run.subject.collector == model::Collector::zgc)
    return wanted;
  if (now + (now / 4) <= largest_compressed_heap) return largest_compressed_heap;
  found.add("From 32 GiB on, pointers take twice the room, so a heap that is only a little larger would hold less.");
  return std::max(wanted, clearly_past_compression);
}

/// The heap at which the model sees no full collection and less than half of the stopped time that matters, or its knee
/// if that comes first. Without a model, it is a multiple of the present one.
std::int64_t heap_for_relief(const Case& c) {
  const std::int64_t now = heap_capacity(c);
  const auto heaps = HeapModel::of(c.run);
  if (!heaps) return (heap_size(c) < small_heap ? 3 : 2) * heap_size(c);
  const double fewer_fulls = heaps->demand().fulls / 10;
  const std::int64_t knee = heaps->knee();
  const double at_knee = heaps->cost_at(knee).value_or(model::HeapCost{}).stopped_share.estimate;
  const double share = std::max(notable_stopped_share / 2, 1.2 * at_knee);
  const auto heap = heaps->least_that([&](const model::HeapCost& cost) {
    return cost.full_collections <= fewer_fulls && cost.stopped_share.estimate <= share;
  });
  return std::max(heap.value_or(knee), now + (now / 2));
}

}  // namespace

std::optional<std::int64_t> memory_of(const model::Run& run) {
  const model::Settings& settings = run.settings;
  const auto least = settings.memory_limit && settings.memory ? std::min(settings.memory_limit, settings.memory)
                                                              : std::max(settings.memory_limit, settings.memory);
  return least ? std::optional{bounded(least)} : std::nullopt;
}

std::int64_t beside_the_heap(const Case& c) {
  constexpr std::int64_t smallest_jvm = 64 * mebibyte;
  const std::int64_t committed = heap_capacity(c);
  const std::int64_t measured =
      held_beside_the_heap(c).value_or(committed > 0 ? bounded(c.run.peak_rss_bytes) - committed : 0);
  return std::max(measured, smallest_jvm + (std::min(heap_size(c), memory_of(c.run).value_or(0)) / 32));
}

std::int64_t room_for_heap(const Case& c) {
  const auto memory = memory_of(c.run);
  return memory ? rounded_down(std::min(*memory - (*memory / 4), *memory - beside_the_heap(c) - (*memory / 16)))
                : bounded(INT64_MAX);
}

void advise_larger_heap(const Case& c, std::int64_t wanted, Found& found, std::optional<std::int64_t> young) {
  const std::int64_t now = heap_size(c);
  if (now == 0) return;
  wanted = around_compression(c, rounded_up(bounded(wanted)), found);
  found.facts.emplace_back("wanted_heap_bytes", wanted);
  if (is_leaking(c)) {
    found.remedy =
        "The live set keeps growing, so a larger heap would only put this off. If the growth is meant to end, "
        "try a heap of {wanted_heap_bytes}.";
    return;
  }
  const std::int64_t size = std::min(wanted, room_for_heap(c));
  if (size < wanted) found.facts.emplace_back("memory_bytes", memory_of(c.run).value_or(0));
  if (size < wanted && size < heap_capacity(c) + (heap_capacity(c) / 2)) {
    found.remedy =
        "It needs a heap of about {wanted_heap_bytes}, for which {memory_bytes} of memory has no room. Give the "
        "container or machine more, or keep less data alive.";
    return;
  }
  found.facts.emplace_back("new_heap_bytes", size);
  if (!c.run.settings.max_heap) {
    // A pasted -Xmx might lower the user's own, and with an -Xms above theirs the JVM would not start.
    found.remedy =
        "Give it a heap of at least {new_heap_bytes} from its start. This input does not show -Xmx: set -Xms to that "
        "size, and raise -Xmx too unless yours is larger.";
    if (young) {
      found.facts.emplace_back("new_young_bytes", rounded_down(*young));
      found.remedy += " Give {new_young_bytes} of it to the young generation, with -Xmn.";
    }
    return;
  }
  if (young)
    young = rounded_down(
        std::llround(static_cast<double>(*young) * static_cast<double>(size) / static_cast<double>(wanted)));
  found.options = size < now ? Options{size_option("-Xms", size)} : fixed_heap(c.run, size, young);
  if (size < now && young) found.options.push_back(size_option("-Xmn", *young));
  found.remedy = "Give it a heap of {new_heap_bytes}, which it will then keep as resident memory.";
  if (size < wanted)
    found.remedy += " That is all that fits in {memory_bytes}, and it may take {wanted_heap_bytes} to cure this.";
}

void advise_room_for_growth(const Case& c, Found& found) {
  advise_larger_heap(c, (heap_size(c) < small_heap ? 4 : 2) * heap_size(c), found);
}

void advise_room_for_live_set(const Case& c, Found& found) {
  const std::int64_t now = heap_size(c);
  const std::int64_t live = std::min(live_at_most(c), now);
  // A request that is too large fails before the heap has grown, so what was committed says nothing of the limit.
  if (c.run.out_of_memory && !c.run.settings.max_heap && 2 * live < now) return;
  if (c.run.out_of_memory && now >= small_heap && live > 0 && 4 * live < now) {
    found.remedy =
        "Most of the heap was free shortly before, so look for one huge request or a sudden burst. " + found.remedy;
    return;
  }
  if (c.run.out_of_memory) return advise_room_for_growth(c, found);
  advise_larger_heap(c, heap_for_relief(c), found);
}

void advise_room_for_cycles(const Case& c, Found& found) {
  constexpr double slight_loss = 0.01;
  const std::int64_t now = heap_size(c);
  const std::int64_t live = std::min(usual_live(c).value_or(live_at_most(c)), now);
  const WallTime lost = c.trends.failures.paused + WallTime::from_ns(c.run.stalls ? c.run.stalls->total.ns() : 0);
  if (core::ratio(lost, c.run.wall.value_or(WallTime{})).value_or(0) < slight_loss)
    return advise_larger_heap(c, now < small_heap ? 2 * now : now + (now / 2), found);
  if (now >= small_heap) return advise_larger_heap(c, 2 * now, found);
  // Pacing and the cycles of two generations hide how fast the application would allocate, so the model is only a
  // floor.
  const auto heaps = HeapModel::of(c.run);
  advise_larger_heap(c, std::max({4 * now, 16 * live, heaps ? heaps->least_safe() : 0}), found);
}

void advise_fewer_collections(const Case& c, Found& found) {
  const auto heaps = HeapModel::of(c.run);
  if (!heaps || !heaps->fixed_young()) return advise_larger_heap(c, heap_for_relief(c), found);
  // A larger heap alone would leave the young generation as it is.
  const std::int64_t used = heap_capacity(c);
  const std::int64_t young = growth_of_eden(c) * usual_eden(c);
  const std::int64_t old = std::max(used - usual_eden(c), 2 * usual_live(c).value_or(live_at_most(c)));
  advise_larger_heap(c, std::max(young + old, used + (used / 2)), found, young);
}

bool has_small_old_generation(const Case& c) {
  const model::PoolFigures* old = pool_of(c.run, model::Pool::old);
  const model::Trends::Fulls& fulls = c.trends.fulls;
  return jvm_of(c.run).traits().has_fixed_generations && old != nullptr && old->capacity > 0 &&
         old->capacity <= heap_size(c) / 3 && fulls.measured > 0 && !c.run.out_of_memory &&
         3 * fulls.left <= static_cast<double>(heap_size(c)) * static_cast<double>(fulls.measured);
}

bool is_leaking(const Case& c) {
  const auto growing = std::ranges::find(c.found, &live_set_growing, &Found::kind);
  return growing != c.found.end() &&
         std::ranges::count(growing->facts, model::Facts::value_type{"reading", "leak"}) > 0;
}

Options free_young(const Case& c) {
  const std::int64_t start = std::min(c.run.settings.initial_heap.value_or(INT64_MAX), heap_capacity(c));
  const std::int64_t least = std::max(rounded_down(start / 20), mebibyte);
  return {size_option("-XX:NewSize=", least),
          size_option("-XX:MaxNewSize=", std::max(rounded_down(heap_size(c) / 5 * 3), 2 * least))};
}

Options to_g1(const Case& c) {
  Options options = other_collector(c.run, model::Collector::g1);
  if (given_number(c.run, "NewSize") || given_number(c.run, "MaxNewSize")) append_new(options, free_young(c));
  return options;
}

std::optional<WallTime> g1_pause_goal(const model::Run& run) {
  const auto given = given_number(run, "MaxGCPauseMillis");
  return given > 0 && given < 1'000'000 ? std::optional{WallTime{std::chrono::milliseconds{given.value_or(0)}}}
                                        : std::nullopt;
}

std::string pause_goal_option(WallTime goal) {
  return "-XX:MaxGCPauseMillis=" + std::to_string(std::max<std::int64_t>(goal.ns() / 1'000'000, 1));
}

std::optional<std::int64_t> roomy_metaspace(const Case& c) {
  const model::PoolFigures* classes = pool_of(c.run, model::Pool::metaspace);
  const std::int64_t used = classes ? bounded(std::max(classes->before_max, classes->after_last)) : 0;
  // Each class loader holds room that it does not use, and without the committed size that is a guess.
  const std::int64_t committed = classes && classes->capacity ? bounded(classes->capacity) : 4 * used;
  if (committed == 0)
    return c.run.settings.max_metaspace ? std::optional{4 * bounded(c.run.settings.max_metaspace)} : std::nullopt;
  const double freed_share =
      static_cast<double>(c.trends.most_metaspace_freed) / static_cast<double>(std::max(used, mebibyte));
  return rounded_up(std::llround(static_cast<double>(committed) * std::clamp(1 + (10 * freed_share), 4.0, 11.0)));
}

WallTime time_in_dumps(const model::Run& run, std::string_view phase) {
  WallTime total;
  for (const model::Phase& each : run.phases) {
    if (each.path.back().ends_with(phase)) total += each.total.value_or(WallTime{});
  }
  return total;
}

}  // namespace gcmeter::runtimes::hotspot
