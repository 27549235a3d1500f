#include "analysis/diagnose/sizing.hpp"

#include <algorithm>
#include <cmath>

#include "runtimes/native/cpython.hpp"

namespace gcmeter::analysis {
namespace {

/// No figure in a log can make a product of a few of these overflow.
constexpr std::int64_t largest_size = std::int64_t{1} << 46;
/// Past it, every reference takes twice the room.
constexpr std::int64_t largest_compressed_heap = std::int64_t{31} << 30;

/// Below it, memory is cheaper than a second try.
constexpr std::int64_t small_heap = 1024 * mebibyte;
constexpr std::int64_t fewest_of_a_pattern = 3;
constexpr double slight_loss = 0.01;

std::int64_t bounded(std::optional<std::int64_t> bytes) {
  return std::clamp<std::int64_t>(bytes.value_or(0), 0, largest_size);
}

}  // namespace

const model::PoolFigures* pool_of(const model::Run& run, model::Pool pool) {
  if (!run.heap) return nullptr;
  const auto found = std::ranges::find(run.heap->pools, pool, &model::PoolFigures::name);
  return found == run.heap->pools.end() ? nullptr : &*found;
}

std::int64_t heap_capacity(const model::Run& run) {
  if (run.heap && run.heap->capacity) return bounded(run.heap->capacity);
  std::int64_t most = 0;
  for (const model::HeapPoint& point : run.trends.after_any) most = std::max(most, point.before);
  return bounded(most);
}

std::int64_t heap_size(const model::Run& run) {
  return std::max(bounded(run.settings.max_heap), run.settings.max_heap ? 0 : heap_capacity(run));
}

std::int64_t live_at_most(const model::Run& run) {
  return run.heap ? bounded(run.heap->live.value_or(run.heap->after_max)) : 0;
}

std::optional<std::int64_t> memory_of(const model::Run& run) {
  const model::Settings& settings = run.settings;
  const auto least = settings.memory_limit && settings.memory ? std::min(settings.memory_limit, settings.memory)
                                                              : std::max(settings.memory_limit, settings.memory);
  return least ? std::optional{bounded(least)} : std::nullopt;
}

std::int64_t beside_the_heap(const model::Run& run) {
  constexpr std::int64_t smallest_jvm = 64 * mebibyte;
  const std::int64_t committed = heap_capacity(run);
  const std::int64_t measured = committed > 0 ? bounded(run.peak_rss_bytes) - committed : 0;
  return std::max(measured, smallest_jvm + (std::min(heap_size(run), memory_of(run).value_or(0)) / 32));
}

std::int64_t room_for_heap(const model::Run& run) {
  const auto memory = memory_of(run);
  return memory
             ? hotspot::rounded_down(std::min(*memory - (*memory / 4), *memory - beside_the_heap(run) - (*memory / 16)))
             : largest_size;
}

void advise_larger_heap(const model::Run& run, std::int64_t wanted, Found& found, std::optional<std::int64_t> young) {
  const std::int64_t now = heap_size(run);
  if (run.subject.runtime != model::Runtime::hotspot || now == 0) return;
  wanted = hotspot::rounded_up(bounded(wanted));
  if (wanted > largest_compressed_heap && 2 * now <= largest_compressed_heap &&
      run.subject.collector != model::Collector::zgc)
    wanted = largest_compressed_heap;
  found.facts.emplace_back("wanted_heap_bytes", wanted);
  if (has_finding(run, findings::live_set_growing)) {
    found.remedy =
        "The live set keeps growing, so a larger heap would only put this off. If the growth is meant to end, "
        "try a heap of {wanted_heap_bytes}.";
    return;
  }
  const std::int64_t size = std::min(wanted, room_for_heap(run));
  if (size < wanted) found.facts.emplace_back("memory_bytes", memory_of(run).value_or(0));
  if (size < wanted && size < heap_capacity(run) + (heap_capacity(run) / 2)) {
    found.remedy =
        "It needs a heap of about {wanted_heap_bytes}, for which {memory_bytes} of memory has no room. Give the "
        "container or machine more, or keep less data alive.";
    return;
  }
  if (young)
    young = hotspot::rounded_down(
        std::llround(static_cast<double>(*young) * static_cast<double>(size) / static_cast<double>(wanted)));
  found.options =
      size < now ? hotspot::Options{hotspot::size_option("-Xms", size)} : hotspot::fixed_heap(run, size, young);
  if (size < now && young) found.options.push_back(hotspot::size_option("-Xmn", *young));
  found.facts.emplace_back("new_heap_bytes", size);
  found.remedy = "Give it a heap of {new_heap_bytes}, which it will then keep as resident memory.";
  if (!run.settings.max_heap) found.remedy += " This input does not show -Xmx. If yours is larger, keep it.";
  if (size < wanted)
    found.remedy += " That is all that fits in {memory_bytes}, and it may take {wanted_heap_bytes} to cure this.";
}

void advise_room_for_live_set(const model::Run& run, Found& found) {
  const std::int64_t now = heap_size(run);
  const std::int64_t live = std::min(live_at_most(run), now);
  // A request that is too large fails before the heap has grown, so what was committed says nothing of the limit.
  if (run.out_of_memory && !run.settings.max_heap && 2 * live < now) return;
  const model::PoolFigures* old = pool_of(run, model::Pool::old);
  const bool has_fixed_generations = model::traits_of(run.subject.collector).has_fixed_generations;
  const std::int64_t space = has_fixed_generations && old && old->capacity ? bounded(old->capacity) : now;
  // Collections of the whole heap come as often as its free part fills.
  const std::int64_t for_a_sixth = live + (6 * std::max<std::int64_t>(space - live, 0));
  const std::int64_t wanted = std::max({2 * now, 4 * live, has_fixed_generations ? for_a_sixth * 3 / 2 : 0});
  const bool is_rare = run.trends.failures.count + run.trends.fulls.measured < fewest_of_a_pattern;
  if (run.out_of_memory) return advise_larger_heap(run, (now < small_heap ? 5 : 3) * now, found);
  advise_larger_heap(run, is_rare ? std::max(now + (now / 2), 3 * live) : wanted, found);
}

void advise_room_for_cycles(const model::Run& run, Found& found) {
  // Stalls hold the application back, so the measured rate of allocation says little of what it would take.
  const std::int64_t now = heap_size(run);
  const std::int64_t live = std::min(live_at_most(run), now);
  const WallTime lost = run.trends.failures.paused + WallTime::from_ns(run.stalls ? run.stalls->total.ns() : 0);
  if (core::ratio(lost, run.wall.value_or(WallTime{})).value_or(0) < slight_loss)
    return advise_larger_heap(run, 2 * now, found);
  advise_larger_heap(run, now < small_heap ? std::max(4 * now, 16 * live) : 3 * now, found);
}

void advise_fewer_collections(const model::Run& run, Found& found) {
  if (runtimes::native::is_cpython(run)) found.remedy = runtimes::native::fewer_python_collections;
  const model::Trends::YoungFlow& flow = run.trends.young;
  if (flow.collections == 0) return advise_larger_heap(run, 6 * heap_capacity(run), found);
  const std::int64_t eden =
      bounded(std::llround(std::min(flow.allocated / static_cast<double>(flow.collections), 1e15)));
  const std::int64_t young = 10 * eden;
  const bool sets_young = !model::traits_of(run.subject.collector).is_concurrent;
  advise_larger_heap(run, std::max(young + std::max(heap_capacity(run), 3 * live_at_most(run)), 2 * heap_capacity(run)),
                     found, sets_young ? std::optional{young} : std::nullopt);
  if (sets_young && !found.options.empty())
    found.remedy += " Collections then come a tenth as often, and each may take longer.";
}

std::optional<std::int64_t> roomy_metaspace(const model::Run& run) {
  const model::PoolFigures* classes = pool_of(run, model::Pool::metaspace);
  const std::int64_t used = classes ? bounded(std::max(classes->before_max, classes->after_last)) : 0;
  // Each class loader holds room that it does not use, and without the committed size that is a guess.
  const std::int64_t committed = classes && classes->capacity ? bounded(classes->capacity) : 4 * used;
  if (committed == 0)
    return run.settings.max_metaspace ? std::optional{4 * bounded(run.settings.max_metaspace)} : std::nullopt;
  const double freed_share =
      static_cast<double>(run.trends.most_metaspace_freed) / static_cast<double>(std::max(used, mebibyte));
  return hotspot::rounded_up(
      std::llround(static_cast<double>(committed) * std::clamp(1 + (10 * freed_share), 4.0, 11.0)));
}

}  // namespace gcmeter::analysis
