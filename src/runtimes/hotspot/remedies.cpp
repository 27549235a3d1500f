// HotSpot's remedies and options for the findings that suit any runtime.
#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "findings/growth.hpp"
#include "findings/holders.hpp"
#include "model/vocabulary.hpp"
#include "runtimes/hotspot/cycle_options.hpp"
#include "runtimes/hotspot/native_remedies.hpp"

namespace gcmeter::runtimes::hotspot {
namespace {

void for_lack_of_cpus(const Case& c, Found& found) {
  const Jvm jvm = jvm_of(c.run);
  if (!jvm.traits().has_workers) return;
  found.remedy += jvm.collector == model::Collector::zgc
                      ? " Keep -XX:ConcGCThreads below the CPUs that it really gets."
                      : " Keep -XX:ParallelGCThreads at the CPUs that it really gets.";
}

void for_slow_reach(const Case& c, Found& found) {
  const Jvm jvm = jvm_of(c.run);
  found.remedy =
      "Look for copies or allocations of huge arrays, page faults in mapped files, and threads without a CPU.";
  if ((jvm.is_legacy() || jvm.traits().lacks_polls_in_loops) &&
      given_switch(c.run, "UseCountedLoopSafepoints") != true) {
    found.options = {"-XX:+UseCountedLoopSafepoints"};
    if (!jvm.is_legacy()) found.options.emplace_back("-XX:LoopStripMiningIter=1000");
    found.remedy =
        "Here, compiled counted loops do not check for safepoints. Have them check, which makes them a little slower.";
  }
  if (std::ranges::none_of(c.run.worst_stops, [](const model::Stop& stop) { return stop.late_thread.has_value(); }))
    found.remedy += " -XX:+SafepointTimeout -XX:SafepointTimeoutDelay=50 names the late threads.";
}

void for_kernel_time(const Case& c, Found& found) {
  // A heap that has been in use for long at one size has no page left that was never touched.
  const auto worst = std::ranges::find(c.run.worst_stops, model::Cause::kernel_time, &model::Stop::cause);
  const WallTime uptime = c.run.fingerprint.uptime_at_start.value_or(WallTime{}) +
                          (worst == c.run.worst_stops.end() ? WallTime{} : worst->start.value_or(WallTime{}));
  const bool was_all_used = !c.trends.after_whole.empty() || uptime > WallTime{std::chrono::hours{24}};
  if (uptime > past_any_start && was_all_used && c.trends.fulls.first_capacity >= heap_capacity(c) / 5 * 4) {
    found.remedy =
        "The heap had long been in use, so the kernel was reclaiming or compacting memory. Set transparent huge pages "
        "to madvise, vm.zone_reclaim_mode to 0, and keep the machine from swapping.";
    return;
  }
  const std::int64_t size = std::min(rounded_up(heap_capacity(c)), heap_size(c) - (heap_size(c) % mebibyte));
  if (size == 0 || size > room_for_heap(c)) return;
  if (c.run.settings.initial_heap < size) found.options.push_back(size_option("-Xms", size));
  if (c.run.settings.pre_touch != true) found.options.emplace_back("-XX:+AlwaysPreTouch");
  if (found.options.empty()) return;
  found.remedy =
      "Touch the heap at the start, which makes that slower, so that no pause has to. If that does not help, check for "
      "swapping, and set transparent huge pages to madvise.";
}

void for_log_io(const Case& c, Found& found) {
  constexpr int first_release_with_async = 17;
  const bool is_async = c.run.subject.options && std::ranges::count(*c.run.subject.options, "-Xlog:async") > 0;
  if (is_async || jvm_of(c.run).release < first_release_with_async) return;
  found.options = {"-Xlog:async"};
  found.remedy.insert(0, "Have another thread write the log. It drops lines when it falls far behind. ");
}

/// The fact of that name, if it is text.
std::optional<std::string> text_of(const Found& found, std::string_view name) {
  const auto fact = std::ranges::find(found.facts, name, &model::Facts::value_type::first);
  return fact == found.facts.end() ? std::nullopt : std::optional{std::get<std::string>(fact->second)};
}

void for_other_operation(const Case& c, Found& found) {
  found.remedy = remedy_for_operation(jvm_of(c.run), text_of(found, "operation").value_or(""));
  if (has_words(text_of(found, "operation").value_or(""), "Bias")) found.options = {"-XX:-UseBiasedLocking"};
  const auto second = text_of(found, "second_operation");
  if (const std::string other = second ? remedy_for_operation(jvm_of(c.run), *second) : found.remedy;
      other != found.remedy)
    found.remedy = "For the first: " + found.remedy + " For {second_operation}: " + other;
}

/// G1 shares that work out from JDK 11, and Parallel from 17.
bool has_one_thread_for_references(const model::Run& run) {
  using enum model::Collector;
  const Jvm jvm = jvm_of(run);
  if (jvm.collector != g1 && jvm.collector != parallel && jvm.collector != cms) return false;
  if (run.cpus == 1 || run.settings.parallel_workers == 1) return false;
  if (const auto given = given_switch(run, "ParallelRefProcEnabled")) return !*given;
  // Where the options are unknown, it does no harm to give it twice.
  return jvm.collector == cms || (jvm.release && *jvm.release < (jvm.collector == g1 ? 11 : 17));
}

void for_references(const Case& c, Found& found) {
  if (!has_one_thread_for_references(c.run)) return;
  found.options = {"-XX:+ParallelRefProcEnabled"};
  found.remedy.insert(0, "One thread does that work here, and all the workers could share it. ");
}

void for_roots(const Case& c, Found& found) {
  if (found.title.empty()) found.remedy += " Very many classes or interned strings look the same.";
  const bool names_each_kind =
      std::ranges::any_of(c.run.phases, [](const model::Phase& phase) { return phase.path.back() == "Thread Roots"; });
  if (names_each_kind || jvm_of(c.run).collector != model::Collector::g1) return;
  found.remedy += jvm_of(c.run).is_legacy() ? " -XX:+UnlockExperimentalVMOptions -XX:G1LogLevel=finest names the kind."
                                            : " -Xlog:gc+phases=trace names the kind.";
}

void for_remembered_sets(const Case& c, Found& found) {
  if (c.run.subject.collector == model::Collector::g1 &&
      c.account.by_reason[model::Reason::mixed] > c.account.by_reason[model::Reason::young]) {
    found.remedy =
        "Mixed collections scan the pointers between old regions. Larger regions have fewer of those, so try twice the "
        "-XX:G1HeapRegionSize.";
  }
}

void for_class_unloading(const Case& c, Found& found) {
  if (c.run.subject.collector != model::Collector::g1) return;
  found.remedy +=
      " -XX:-ClassUnloadingWithConcurrentMark takes that work out of remark pauses, but then only a full collection "
      "frees Metaspace.";
}

void for_explicit_gc(const Case& c, Found& found) {
  if (c.has(heap_inspection)) found.cost = std::max(found.cost - time_in_dumps(c.run), WallTime{});
  found.remedy = "Remove the call of System.gc().";
  if (c.run.samples.explicit_callers.empty() && c.trends.counted_phantoms == 0) {
    found.remedy +=
        " If it is not yours, the JDK makes it when direct buffers reach -XX:MaxDirectMemorySize, and RMI every "
        "hour. From JDK 17, a recording names the caller.";
  }
  const Jvm jvm = jvm_of(c.run);
  const bool can_run_beside = jvm.traits().has_concurrent_cycles || jvm.collector == model::Collector::shenandoah;
  if (c.trends.of(Motive::program).fulls.count == 0 || !can_run_beside ||
      given_switch(c.run, "ExplicitGCInvokesConcurrent") == true)
    return;
  found.options = {"-XX:+ExplicitGCInvokesConcurrent"};
  found.remedy += " Or have it start a concurrent cycle, which does not compact the heap.";
}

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
  if (10 * young < heap_size(c)) return advise_room_for_live_set(c, found);
  found.add("No cycle was due: so much of the young generation survived that it did not fit.",
            {{"new_young_bytes", young}});
  found.remedy = "The heap is large enough. Keep the young generation below {new_young_bytes}, so that it always fits.";
  found.options = {free_young(c).front(), size_option("-XX:MaxNewSize=", young)};
}

/// The share of the run in which a concurrent collector was at work.
double share_in_cycles(const Case& c) {
  WallTime time;
  for (const model::Phase& phase : c.run.phases) {
    // A collection of generational ZGC is also there as the sum of its generations.
    if (phase.path.size() == 1 && phase.kind == Kind::concurrent && !phase.path.front().ends_with(" Collection"))
      time += phase.total.value_or(WallTime{});
  }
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
  found.remedy += " That is a guess, since the run never got what it asked for.";
  if (!c.run.contents || c.run.contents->holders.empty()) {
    found.remedy += " If it fills too, look for a leak.";
    return;
  }
  found.remedy = fmt::format("If {} should not keep that much, mend that, since no heap is large enough for a leak. {}",
                             findings::field_of(c.run.contents->holders.front()), found.remedy);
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
    advise_larger_heap(c, (heap_size(c) < 1024 * mebibyte ? 4 : 2) * heap_size(c), found);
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

constexpr auto remedies = std::to_array<std::pair<const FindingKind*, void (*)(const Case&, Found&)>>({
    {&allocation_stalls, for_stalls},
    {&class_unloading, for_class_unloading},
    {&cpu_starved, for_lack_of_cpus},
    {&cpu_throttled, for_lack_of_cpus},
    {&explicit_gc, for_explicit_gc},
    {&full_collections, for_full_collections},
    {&gc_cpu_share, for_cpu_share},
    {&heap_exhausted, for_heap_exhausted},
    {&heap_growth, for_heap_growth},
    {&kernel_time, for_kernel_time},
    {&live_set_growing, for_leak},
    {&log_io, for_log_io},
    {&other_operation, for_other_operation},
    {&out_of_memory, for_out_of_memory},
    {&pause_share, for_pause_share},
    {&premature_promotion, for_premature_promotion},
    {&reference_processing, for_references},
    {&remembered_sets, for_remembered_sets},
    {&root_scanning, for_roots},
    {&time_to_safepoint, for_slow_reach},
    {&young_too_small, for_young_too_small},
});

}  // namespace

Kinds HotSpot::own_findings() const {
  static constexpr std::array kinds{
#define GCMETER_FINDING(code) &(code),
#include "hotspot_findings.inc"
#undef GCMETER_FINDING
  };
  return kinds;
}

void HotSpot::advise(const Case& c, Found& found) const {
  const auto* const row = std::ranges::find(remedies, found.kind, [](const auto& each) { return each.first; });
  if (row != remedies.end()) row->second(c, found);
  advise_on_use(c, found);
}

}  // namespace gcmeter::runtimes::hotspot
