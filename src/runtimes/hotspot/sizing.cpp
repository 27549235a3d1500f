#include "runtimes/hotspot/sizing.hpp"

#include <algorithm>
#include <cmath>

namespace gcmeter::runtimes::hotspot {
namespace {

/// Past it, every reference takes twice the room.
constexpr std::int64_t largest_compressed_heap = std::int64_t{31} << 30;

/// Below it, memory is cheaper than a second try.
constexpr std::int64_t small_heap = 1024 * mebibyte;
constexpr std::int64_t fewest_of_a_pattern = 3;
constexpr double slight_loss = 0.01;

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
  const std::int64_t measured = committed > 0 ? bounded(c.run.peak_rss_bytes) - committed : 0;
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
  wanted = rounded_up(bounded(wanted));
  if (wanted > largest_compressed_heap && 2 * now <= largest_compressed_heap &&
      c.run.subject.collector != model::Collector::zgc)
    wanted = largest_compressed_heap;
  found.facts.emplace_back("wanted_heap_bytes", wanted);
  if (c.has(live_set_growing)) {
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

void advise_room_for_live_set(const Case& c, Found& found) {
  const std::int64_t now = heap_size(c);
  const std::int64_t live = std::min(live_at_most(c), now);
  // A request that is too large fails before the heap has grown, so what was committed says nothing of the limit.
  if (c.run.out_of_memory && !c.run.settings.max_heap && 2 * live < now) return;
  const model::PoolFigures* old = pool_of(c.run, model::Pool::old);
  const bool has_fixed_generations = model::traits_of(c.run.subject.collector).has_fixed_generations;
  const std::int64_t space = has_fixed_generations && old && old->capacity ? bounded(old->capacity) : now;
  // Collections of the whole heap come as often as its free part fills.
  const std::int64_t for_a_sixth = live + (6 * std::max<std::int64_t>(space - live, 0));
  const std::int64_t wanted = std::max({2 * now, 4 * live, has_fixed_generations ? for_a_sixth * 3 / 2 : 0});
  const bool is_rare = c.trends.failures.count + c.trends.fulls.measured < fewest_of_a_pattern;
  if (c.run.out_of_memory) return advise_larger_heap(c, (now < small_heap ? 5 : 3) * now, found);
  advise_larger_heap(c, is_rare ? std::max(now + (now / 2), 3 * live) : wanted, found);
}

void advise_room_for_cycles(const Case& c, Found& found) {
  // Stalls hold the application back, so the measured rate of allocation says little of what it would take.
  const std::int64_t now = heap_size(c);
  const std::int64_t live = std::min(usual_live(c).value_or(live_at_most(c)), now);
  const WallTime lost = c.trends.failures.paused + WallTime::from_ns(c.run.stalls ? c.run.stalls->total.ns() : 0);
  if (core::ratio(lost, c.run.wall.value_or(WallTime{})).value_or(0) < slight_loss)
    return advise_larger_heap(c, 2 * now, found);
  advise_larger_heap(c, now < small_heap ? std::max(4 * now, 16 * live) : 3 * now, found);
}

void advise_fewer_collections(const Case& c, Found& found) {
  const model::Trends::YoungFlow& flow = c.trends.young;
  if (flow.collections == 0) return advise_larger_heap(c, 6 * heap_capacity(c), found);
  const std::int64_t eden =
      bounded(std::llround(std::min(flow.allocated / static_cast<double>(flow.collections), 1e15)));
  const std::int64_t young = 10 * eden;
  const bool sets_young = !model::traits_of(c.run.subject.collector).is_concurrent;
  advise_larger_heap(c, std::max(young + std::max(heap_capacity(c), 3 * live_at_most(c)), 2 * heap_capacity(c)), found,
                     sets_young ? std::optional{young} : std::nullopt);
  if (sets_young && !found.options.empty())
    found.remedy += " Collections then come a tenth as often, and each may take longer.";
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
