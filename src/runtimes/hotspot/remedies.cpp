// HotSpot's remedies and options for the findings that suit any runtime, and that no other size of heap cures.
#include <algorithm>
#include <array>

#include "model/vocabulary.hpp"
#include "runtimes/hotspot/cycle_options.hpp"
#include "runtimes/hotspot/heap_remedies.hpp"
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

constexpr auto remedies_for_stops = std::to_array<Remedy>({
    {&class_unloading, for_class_unloading},
    {&cpu_starved, for_lack_of_cpus},
    {&cpu_throttled, for_lack_of_cpus},
    {&explicit_gc, for_explicit_gc},
    {&kernel_time, for_kernel_time},
    {&log_io, for_log_io},
    {&other_operation, for_other_operation},
    {&reference_processing, for_references},
    {&remembered_sets, for_remembered_sets},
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
  for (const std::span<const Remedy> table : {std::span<const Remedy>{remedies_for_stops}, remedies_for_the_heap()}) {
    if (const auto row = std::ranges::find(table, found.kind, &Remedy::kind); row != table.end()) row->advise(c, found);
  }
  advise_on_use(c, found);
}

}  // namespace gcmeter::runtimes::hotspot
