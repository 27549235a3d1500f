#include "runtimes/hotspot/heap_remedies.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "findings/growth.hpp"
#include "findings/holders.hpp"
#include "model/vocabulary.hpp"
#include "runtimes/hotspot/cycle_options.hpp"

namespace gcmeter::runtimes::hotspot {
namespace {

void for_full_collections(const Case& c, Found& found) {
  if (c.trends.fulls.measured == 0) return;
  if (!has_small_old_generation(c)) return advise_room_for_live_set(c, found);
  // The young generation has most of the heap, so its usual third cures this with no more memory.
  const std::int64_t young = rounded_down(heap_size(c) / 3);
  found.title = "The old generation is too small for the live set";
  found.add("The old generation has only {old_bytes}.",
            {{"old_bytes", pool_of(c.run, model::Pool::old)->capacity.value_or(0)}, {"new_young_bytes", young}});
  found.remedy = "The heap is large enough. Cut the young generation to {new_young_bytes}.";
  found.options = {size_option("-Xmn", young)};
}

void for_heap_exhausted(const Case& c, Found& found) {
  found.remedy = remedy_for_failure(jvm_of(c.run));
  if (jvm_of(c.run).traits().is_concurrent) return advise_room_for_cycles(c, found);
  const bool shows_why = c.trends.shortages[Shortage::outrun].times + c.trends.shortages[Shortage::burst].times > 0;
  if (!shows_why && is_crowded(c) == false && jvm_of(c.run).traits().has_concurrent_cycles &&
      c.trends.fulls.measured > 0 && !c.run.out_of_memory) {
    // The input does not show when the cycles began, and the cheapest cure comes first.
    const model::Trends::Fulls& fulls = c.trends.fulls;
    const double left = c.run.subject.collector == model::Collector::cms && fulls.old_left > 0
                            ? fulls.old_left
                            : fulls.left / static_cast<double>(heap_size(c));
    set_threshold(c, (left / static_cast<double>(fulls.measured)) + 0.1, found);
    found.remedy = "The heap has room. Start cycles at {new_threshold_share}, and raise -Xmx if that is not enough.";
    return;
  }
  if (c.run.subject.collector != model::Collector::g1 || !shortages_for(c, Shortage::burst))
    return advise_room_for_live_set(c, found);
  // A collection cannot fail while all of the young generation fits in what is free twice over.
  const double free = 1 - mean_level(c, Shortage::burst, &model::Trends::Shortages::in_use);
  const std::int64_t young = rounded_down(std::llround(free * static_cast<double>(heap_size(c)) / 3));
  // G1 sizes it in whole regions, so a limit of a few would change nothing.
  if (10 * young < heap_size(c) || young < 4 * bounded(c.run.settings.region))
    return advise_room_for_live_set(c, found);
  found.add("No cycle was due: so much of the young generation survived that it did not fit.",
            {{"new_young_bytes", young}});
  found.remedy = "The heap is large enough. Keep the young generation below {new_young_bytes}, so that it always fits.";
  found.options = {free_young(c).front(), size_option("-XX:MaxNewSize=", young)};
}

/// The share of the run in which a concurrent collector was at work.
double share_in_cycles(const Case& c) {
  const WallTime time = model::time_in_cycles(c.run);
  return time > WallTime{} ? c.share_of_run(time) : 1;
}

void for_stalls(const Case& c, Found& found) {
  const Jvm jvm = jvm_of(c.run);
  const std::int64_t heap = heap_size(c);
  const std::int64_t live = usual_live(c).value_or(heap);
  // Starting earlier makes cycles up to twice as frequent, so the collector must have been idle for most of the time.
  if (jvm.collector != model::Collector::zgc || 5 * live > 2 * heap || share_in_cycles(c) > 1.0 / 3) {
    found.remedy = "The application allocates faster than memory is freed. Raise -Xmx.";
    advise_room_for_cycles(c, found);
    found.remedy += " Or " + earlier_cycles(jvm) + '.';
    return;
  }
  found.add(
      "Only {live_bytes} of {heap_bytes} are alive, and cycles ran for {cycles_share} of the time, so they start "
      "too late for the bursts of allocation.",
      {{"live_bytes", live}, {"heap_bytes", heap}, {"cycles_share", share_in_cycles(c)}});
  const std::int64_t tolerance =
      std::max<std::int64_t>(5, 2 * given_number(c.run, "ZAllocationSpikeTolerance").value_or(0));
  found.options = {"-XX:ZAllocationSpikeTolerance=" + std::to_string(tolerance)};
  constexpr int first_release_with_a_soft_limit = 13;
  const std::int64_t soft = rounded_down(std::midpoint(live, heap));
  if (jvm.release >= first_release_with_a_soft_limit && soft < c.run.settings.soft_max_heap.value_or(heap))
    found.options.push_back(size_option("-XX:SoftMaxHeapSize=", soft));
  found.remedy = "Start cycles earlier, which takes more CPU and no more memory. If stalls remain, raise -Xmx.";
}

void for_out_of_memory(const Case& c, Found& found) {
  const model::OutOfMemory failure = c.run.out_of_memory.value_or(model::OutOfMemory{});
  const bool has_dump = c.run.contents && c.run.contents->failed_thread;
  if (!failure.is_sure() && !has_dump) found.add("-XX:+ExitOnOutOfMemoryError would tell.");
  if (failure.area == model::MemoryArea::metaspace) return;
  found.remedy = has_dump
                     ? "Keep less in that heap, or raise -Xmx."
                     : "Raise -Xmx, or find what fills the heap with -XX:+HeapDumpOnOutOfMemoryError, which writes "
                       "a file as large as the heap. `gcmeter report` reads it.";
  advise_room_for_live_set(c, found);
  if (found.options.empty()) return;
  if (!c.run.contents || c.run.contents->holders.empty()) {
    found.remedy += " That is a guess, since the run never got what it asked for. If it fills too, look for a leak.";
    return;
  }
  // Only the owner knows whether the holder leaks, and if it does, options to paste would not help.
  found.options.clear();
  found.remedy = fmt::format(
      "If {} should not keep that much, mend that, since no heap is large enough for a leak. Otherwise try a heap of "
      "{{new_heap_bytes}}, which is a guess.",
      findings::field_of(c.run.contents->holders.front()));
}

void for_heap_growth(const Case& c, Found& found) {
  const std::int64_t wanted = rounded_up(std::max({heap_capacity(c), 4 * live_at_most(c), 256 * mebibyte}));
  const std::int64_t size = std::min({wanted, heap_size(c) - (heap_size(c) % mebibyte), room_for_heap(c)});
  if (size <= c.run.settings.initial_heap) return;
  found.facts.emplace_back("new_heap_bytes", size);
  found.remedy = "Start the heap at {new_heap_bytes}. It then keeps that much, even when it is idle.";
  found.options = {size_option("-Xms", size)};
}

void for_premature_promotion(const Case& c, Found& found) {
  // Promotion falls as young collections grow rare, and ends once the survivors fit: they get a tenth of the
  // generation. Most of a large live set is there for good, and is none of them.
  const std::int64_t live = usual_live(c).value_or(0);
  const std::int64_t used = heap_capacity(c);
  const std::int64_t young = rounded_up(std::max(16 * usual_eden(c), 6 * live <= heap_size(c) ? 12 * live : 0));
  advise_larger_heap(c, std::max(used, young + std::max(used / 2, 2 * live)), found, young);
  if (found.remedy != premature_promotion.remedy)
    found.remedy.insert(0, "Make the young generation large enough for them to die in it. ");
}

void lift_g1s_eden(const Case& c, Found& found) {
  // G1 never chooses less than 5% of the heap by itself.
  const model::Trends::YoungFlow& flow = c.trends.young;
  const bool is_below_its_floor = flow.allocated + flow.survived < 0.035 * flow.capacity;
  const bool is_fixed = c.run.settings.fixed_young || (!c.run.subject.options && is_below_its_floor);
  if (is_fixed) {
    found.options = free_young(c);
    found.remedy = "An option such as -Xmn holds it down. Remove that, or give the young generation a range.";
    return;
  }
  const Count pauses = partial_pauses(c);
  const WallTime mean = WallTime::from_ns(pauses.paused.ns() / std::max<std::int64_t>(pauses.count, 1));
  const WallTime goal = std::max(c.stop_goal(), mean + mean);
  found.facts.insert(found.facts.end(), {{"mean_ns", mean.ns()}, {"new_goal_ns", goal.ns()}});
  found.remedy = "G1 shrinks eden to meet -XX:MaxGCPauseMillis, and these pauses take {mean_ns} even so. ";
  if (const auto own = g1_pause_goal(c.run); own && *own < goal) {
    found.options = {pause_goal_option(goal)};
    found.remedy += "Raise that goal to {new_goal_ns}. Each pause may then take longer, and far fewer come.";
    return;
  }
  // A least size works whatever the goal is, and undoes an -Xmn that the input may not show.
  const std::int64_t least = rounded_down(std::min(4 * usual_eden(c), usual_room(c) / 3));
  found.options = {size_option("-XX:NewSize=", least), free_young(c).back()};
  if (!c.run.subject.options) found.options.push_back(pause_goal_option(goal));
  found.remedy +=
      "Give the young generation a least size, and drop any lower goal than {new_goal_ns}. Each pause may "
      "then take longer, and far fewer come.";
}

void for_young_too_small(const Case& c, Found& found) {
  if (!is_eden_held_down(c)) return advise_fewer_collections(c, found);
  if (c.run.subject.collector == model::Collector::g1) return lift_g1s_eden(c, found);
  // A third is the JVM's own default. The old generation must keep room for its live set and for what is promoted.
  const std::int64_t used = heap_capacity(c);
  const std::int64_t live = usual_live(c).value_or(used - usual_room(c));
  const std::int64_t young = rounded_down(std::min(used / 3, used - live - (live / 2)));
  if (young < 3 * usual_eden(c)) return advise_fewer_collections(c, found);
  found.options = {size_option("-Xmn", young)};
  if (c.run.settings.initial_heap < 2 * young && c.run.settings.max_heap)
    found.options.push_back(size_option("-Xms", std::min(3 * young, rounded_down(heap_size(c)))));
  found.facts.emplace_back("new_young_bytes", young);
  found.remedy =
      "Give the young generation {new_young_bytes} of the heap that there is. Each pause may then take longer.";
}

void for_leak(const Case& c, Found& found) {
  std::string remedy = found.remedy;
  if (!c.run.contents || !c.run.contents->reachable) {
    remedy +=
        " To see what keeps it, give `gcmeter report` a dump from `jcmd PID GC.heap_dump FILE`, which stops the "
        "application while it is written.";
  }
  if (!c.run.samples.leak_suspects.empty() && c.run.samples.leak_paths.empty())
    remedy += " With path-to-gc-roots=true among its options, a recording shows that too.";
  // While it is undecided, a heap that already hurts is worth making larger on either reading.
  const auto hurts = [&c](const FindingKind* kind) { return c.has(*kind); };
  if (!is_leaking(c) &&
      std::ranges::any_of(std::array{&out_of_memory, &full_collections, &heap_exhausted, &allocation_stalls}, hurts)) {
    advise_room_for_growth(c, found);
    found.remedy = remedy + " Meanwhile: " + found.remedy;
  } else {
    found.remedy = remedy;
  }
}

void for_pause_share(const Case& c, Found& found) {
  // More room makes collections rarer. It does nothing for stops that have another reason.
  WallTime for_room = c.account.by_reason[model::Reason::unknown];
  for (const model::Reason reason :
       {model::Reason::young, model::Reason::mixed, model::Reason::marking, model::Reason::full})
    for_room += c.account.by_reason[reason];
  if (promoted_share(c) > 0.5) {
    found.remedy =
        "Most objects survive, so a larger young generation would copy the same bytes. Keep less data alive.";
  } else if (for_room.ns() >= c.stopped().ns() / 2) {
    advise_fewer_collections(c, found);
  }
}

void for_cpu_share(const Case& c, Found& found) {
  if (c.found.size() == 1) advise_fewer_collections(c, found);
}

constexpr auto heap_remedies = std::to_array<Remedy>({
    {&allocation_stalls, for_stalls},
    {&full_collections, for_full_collections},
    {&gc_cpu_share, for_cpu_share},
    {&heap_exhausted, for_heap_exhausted},
    {&heap_growth, for_heap_growth},
    {&live_set_growing, for_leak},
    {&out_of_memory, for_out_of_memory},
    {&pause_share, for_pause_share},
    {&premature_promotion, for_premature_promotion},
    {&young_too_small, for_young_too_small},
});

}  // namespace

std::span<const Remedy> remedies_for_the_heap() {
  return heap_remedies;
}

}  // namespace gcmeter::runtimes::hotspot
