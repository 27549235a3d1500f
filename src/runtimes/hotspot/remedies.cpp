// HotSpot's remedies and options for the findings that suit any runtime.
#include <algorithm>
#include <array>
#include <cmath>

#include "model/vocabulary.hpp"
#include "runtimes/hotspot/sizing.hpp"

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

void for_other_operation(const Case& c, Found& found) {
  const auto name = std::ranges::find(found.facts, "operation", &model::Facts::value_type::first);
  found.remedy =
      remedy_for_operation(jvm_of(c.run), name == found.facts.end() ? "" : std::get<std::string>(name->second));
}

/// G1 shares that work out from JDK 11, and Parallel from 17.
bool has_one_thread_for_references(const model::Run& run) {
  using enum model::Collector;
  const Jvm jvm = jvm_of(run);
  if (jvm.collector != g1 && jvm.collector != parallel && jvm.collector != cms) return false;
  if (run.cpus == 1 || run.settings.parallel_workers == 1) return false;
  if (const auto given = given_switch(run, "ParallelRefProcEnabled")) return !*given;
  return run.subject.options && jvm.release && (jvm.collector == cms || *jvm.release < (jvm.collector == g1 ? 11 : 17));
}

void for_references(const Case& c, Found& found) {
  if (!has_one_thread_for_references(c.run)) return;
  found.options = {"-XX:+ParallelRefProcEnabled"};
  found.remedy.insert(0, "One thread does that work here, and all the workers could share it. ");
}

void for_roots(const Case& c, Found& found) {
  found.remedy += " Very many classes or interned strings look the same";
  found.remedy += jvm_of(c.run).is_legacy() ? "." : ": -Xlog:gc+phases=trace tells.";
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
  const model::PoolFigures* old = pool_of(c.run, model::Pool::old);
  const std::int64_t heap = heap_size(c);
  if (!jvm_of(c.run).traits().has_fixed_generations || old == nullptr || !old->capacity || old->capacity > heap / 3 ||
      4 * c.trends.fulls.left > static_cast<double>(heap) * static_cast<double>(c.trends.fulls.measured) ||
      c.run.out_of_memory)
    return advise_room_for_live_set(c, found);
  // The young generation has most of the heap, so its usual third cures this with no more memory.
  const std::int64_t young = rounded_down(heap / 3);
  found.title = "The old generation is too small for the live set";
  found.add("The old generation has only {old_bytes}.",
            {{"old_bytes", old->capacity.value_or(0)}, {"new_young_bytes", young}});
  found.remedy = "The heap is large enough. Cut the young generation to {new_young_bytes}.";
  found.options = {size_option("-Xmn", young)};
}

void for_heap_exhausted(const Case& c, Found& found) {
  found.remedy = remedy_for_failure(jvm_of(c.run));
  jvm_of(c.run).traits().is_concurrent ? advise_room_for_cycles(c, found) : advise_room_for_live_set(c, found);
}

void for_stalls(const Case& c, Found& found) {
  const std::string earlier = earlier_cycles(jvm_of(c.run));
  found.remedy = "The application allocates faster than memory is freed. Raise -Xmx.";
  advise_room_for_cycles(c, found);
  found.remedy += " Or " + earlier + '.';
}

void for_out_of_memory(const Case& c, Found& found) {
  const model::OutOfMemory failure = c.run.out_of_memory.value_or(model::OutOfMemory{});
  if (!failure.is_sure()) found.add("-XX:+ExitOnOutOfMemoryError would tell.");
  if (failure.area == model::MemoryArea::metaspace) return;
  found.remedy =
      "Raise -Xmx, or find what fills the heap with -XX:+HeapDumpOnOutOfMemoryError, which writes a file as large as "
      "the heap.";
  advise_room_for_live_set(c, found);
  if (!found.options.empty())
    found.remedy += " That is a guess, since the run never got what it asked for. If it fills too, look for a leak.";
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
  // generation.
  const double eden = c.trends.young.allocated / static_cast<double>(c.trends.young.collections);
  const std::int64_t live = usual_live(c).value_or(0);
  const std::int64_t young = rounded_up(std::max(bounded(std::llround(std::min(16 * eden, 1e15))), 12 * live));
  const std::int64_t used = heap_capacity(c);
  advise_larger_heap(c, std::max(used, young + std::max(used / 2, 3 * live)), found, young);
  if (found.remedy != premature_promotion.remedy)
    found.remedy.insert(0, "Make the young generation large enough for them to die in it. ");
}

void for_leak(const Case& /*c*/, Found& found) {
  found.remedy +=
      " No option cures one. Compare two runs of `jcmd PID GC.class_histogram`, which stops the application for a full "
      "collection.";
}

void for_pause_share(const Case& c, Found& found) {
  // More room makes collections rarer. It does nothing for stops that have another reason.
  WallTime for_room = c.account.by_reason[model::Reason::unknown];
  for (const model::Reason reason :
       {model::Reason::young, model::Reason::mixed, model::Reason::marking, model::Reason::full})
    for_room += c.account.by_reason[reason];
  if (for_room.ns() >= c.stopped().ns() / 2) advise_fewer_collections(c, found);
}

void for_cpu_share(const Case& c, Found& found) {
  if (c.found.size() == 1) advise_fewer_collections(c, found);
}

constexpr auto remedies = std::to_array<std::pair<const FindingKind*, void (*)(const Case&, Found&)>>({
    {&allocation_stalls, for_stalls},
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
    {&root_scanning, for_roots},
    {&time_to_safepoint, for_slow_reach},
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
}

}  // namespace gcmeter::runtimes::hotspot
