#include "runtimes/remedies.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "core/parse.hpp"
#include "runtimes/triggers.hpp"

namespace gcmeter::runtimes {
namespace {

using enum model::Collector;

struct Advice {
  std::string_view words;  ///< Part of the name that it is for.
  std::string_view text;
};

std::string_view advice_on(std::span<const Advice> table, std::string_view name) {
  const auto found =
      std::ranges::find_if(table, [&](const Advice& row) { return name.find(row.words) != std::string_view::npos; });
  return found == table.end() ? "" : found->text;
}

constexpr std::string_view references =
    "Use fewer soft, weak and final references, or add -XX:+ParallelRefProcEnabled.";
constexpr std::string_view remembered =
    "Many old objects point to young ones. Update large old arrays and maps less often.";
constexpr std::string_view classes = "Many classes or compiled methods were handled. Generate fewer at run time.";
constexpr std::string_view stacks =
    "Roots took the time. Use fewer threads, shallower stacks or fewer interned strings.";

constexpr auto by_phase = std::to_array<Advice>({
    {"Reference", references},
    {"ref-proc", references},
    {"Ref Proc", references},
    {"weak refs", references},
    {"Heap Roots", remembered},
    {"ScanHR", remembered},
    {"Scan RS", remembered},
    {"Update RS", remembered},
    {"Log Buffers", remembered},
    {"nloading", classes},
    {"Code Root", classes},
    {"Root", stacks},
});

constexpr auto by_trigger = std::to_array<Advice>({
    {"Humongous", "Allocate fewer very large objects, or make them ordinary with a larger -XX:G1HeapRegionSize."},
    {"Metadata", "Metaspace had to grow. Start it larger with -XX:MetaspaceSize, and look for leaking class loaders."},
    {"Heap Dump", "A heap dump asked for this collection. Take dumps from an instance that is out of service."},
    {"Heap Inspection", "A class histogram asked for this collection. `jcmd PID GC.class_histogram -all` needs none."},
});

constexpr auto by_operation = std::to_array<Advice>({
    {"Bias", "Turn biased locking off with -XX:-UseBiasedLocking."},
    {"HeapDump", "Take heap dumps from an instance that is out of service."},
    {"HeapInspection", "A tool takes class histograms. Take them less often."},
    {"Thread", "A tool or library takes thread dumps. Take them less often, or with fewer threads running."},
    {"StackTrace", "A profiler samples all stacks at safepoints. Use JFR or async-profiler."},
    {"Deadlock", "A monitor checks for deadlocks. Check less often."},
    {"Redefine", "An agent redefines classes. Have it do so at start-up."},
    {"Deoptimize", "Compiled code was thrown away, as happens when classes are loaded late."},
    {"JFR", "Flight Recorder did this. Its `default` settings cost less than `profile`."},
    {"Cleanup", "The JVM tidied its monitors and caches. Very many threads or locked objects make that slow."},
});

std::string fewer_workers(const Jvm& jvm) {
  if (!jvm.is_hotspot || jvm.collector == serial) return ".";
  return jvm.collector == zgc ? ", and keep -XX:ConcGCThreads below the CPUs that it really gets."
                              : ", and keep -XX:ParallelGCThreads at the CPUs that it really gets.";
}

std::string earlier_cycles(const Jvm& jvm) {
  if (jvm.collector == g1)
    return "start marking earlier with -XX:InitiatingHeapOccupancyPercent, or raise -XX:G1ReservePercent";
  if (jvm.collector == cms) return "start cycles earlier with -XX:CMSInitiatingOccupancyFraction";
  if (jvm.collector != zgc && jvm.collector != shenandoah) return "keep less data alive";
  std::string text = "give the collector more threads with -XX:ConcGCThreads";
  if (jvm.generational) return text;
  if (jvm.collector == zgc && jvm.release >= 21) return text + ", or add -XX:+ZGenerational";
  return jvm.collector == shenandoah && jvm.release >= 25 ? text + ", or try -XX:ShenandoahGCMode=generational" : text;
}

std::string remedy_for_ordinary_work(const Jvm& jvm, std::string_view pause) {
  const bool is_full = pause.find("Full") != std::string_view::npos;
  if (jvm.collector == zgc || jvm.collector == shenandoah)
    return is_full ? remedy_for_failure(jvm)
                   : "This is the collector's fixed work. It grows with the number of threads.";
  if (is_full)
    return "A full collection takes time in proportion to the live set. Raise -Xmx so that it is rare, or use a "
           "concurrent collector.";
  if (jvm.collector == g1)
    return "The time follows how much survives. For shorter pauses lower -XX:MaxGCPauseMillis, or keep less alive.";
  return jvm.collector == serial
             ? "The time follows how much survives. Shrink the young generation with -Xmn, or use G1 with several CPUs."
             : "The time follows how much survives. Shrink the young generation with -Xmn, or keep less alive.";
}

}  // namespace

Jvm jvm_of(const model::Run& run) {
  const model::Subject& subject = run.subject;
  Jvm jvm{subject.runtime == model::Runtime::hotspot, subject.collector, subject.generational.value_or(false)};
  const std::string version = subject.version.value_or("");
  std::string_view rest = version;
  if (rest.starts_with("1.")) rest.remove_prefix(2);
  jvm.release = core::to_integer<int>(rest.substr(0, rest.find_first_not_of("0123456789")));
  if (!jvm.release && run.legacy_log) jvm.release = 8;
  return jvm;
}

std::string remedy_for_slow_safepoint(const Jvm& jvm) {
  if (!jvm.is_hotspot) return "Find the thread that is slow to stop, and have it check for a stop more often.";
  const std::string find = " -XX:+SafepointTimeout -XX:SafepointTimeoutDelay=50 names the late threads.";
  if (jvm.is_legacy())
    return "Compiled counted loops do not check for safepoints: add -XX:+UseCountedLoopSafepoints." + find;
  if (jvm.collector == serial || jvm.collector == parallel || jvm.collector == cms) {
    return "With this collector, compiled counted loops do not check for safepoints: add -XX:+UseCountedLoopSafepoints "
           "-XX:LoopStripMiningIter=1000." +
           find;
  }
  return "Look for copies or allocations of huge arrays, page faults in mapped files, and threads without a CPU." +
         find;
}

std::string remedy_for_throttling(const Jvm& jvm) {
  return "Raise or remove the cgroup's CPU limit" + fewer_workers(jvm);
}

std::string remedy_for_starvation(const Jvm& jvm) {
  return "Move other work off the process's CPUs or give it more" + fewer_workers(jvm);
}

std::string remedy_for_kernel_time(const Jvm& jvm) {
  const std::string host = "heck for swapping, and set transparent huge pages to madvise.";
  return jvm.is_hotspot ? "Set -Xms to -Xmx and add -XX:+AlwaysPreTouch. Then c" + host : 'C' + host;
}

std::string remedy_for_imbalance(const Jvm& jvm) {
  return std::string{
             "Only one worker can follow a long chain of objects. Replace linked lists and queues with arrays"} +
         (jvm.is_hotspot ? "; more GC threads will not help." : ".");
}

std::string remedy_for_operation(const Jvm& jvm, std::string_view operation) {
  if (operation.empty()) {
    return jvm.is_legacy() ? "-XX:+PrintSafepointStatistics -XX:PrintSafepointStatisticsCount=1 names the operation."
                           : "-Xlog:safepoint, or the event jdk.ExecuteVMOperation, names the operation.";
  }
  const std::string_view advice = advice_on(by_operation, operation);
  return std::string{advice.empty() ? "Find what asks for this operation. Tuning the collector will not shorten it."
                                    : advice};
}

std::string remedy_for_trigger(const Jvm& jvm, std::string_view trigger) {
  if (!jvm.is_hotspot) return "";
  return is_explicit(trigger) ? remedy_for_explicit_gc(jvm) : std::string{advice_on(by_trigger, trigger)};
}

std::string remedy_for_work(const Jvm& jvm, const model::Stop::Pause& pause, std::string_view phase) {
  if (!jvm.is_hotspot) return "Shorten the longest phase, share it among more workers, or do it concurrently.";
  std::string advice = remedy_for_trigger(jvm, pause.trigger.value_or(""));
  if (advice.empty() && jvm.collector != zgc && jvm.collector != shenandoah) advice = advice_on(by_phase, phase);
  return advice.empty() ? remedy_for_ordinary_work(jvm, pause.name.value_or("")) : advice;
}

std::string remedy_for_failure(const Jvm& jvm) {
  return "The heap ran out during a collection. Raise -Xmx, or " + earlier_cycles(jvm) + '.';
}

/// Never -XX:+DisableExplicitGC: the JDK frees direct buffers through that call, and without it they run out.
std::string remedy_for_explicit_gc(const Jvm& jvm) {
  const bool can_be_concurrent = jvm.collector == g1 || jvm.collector == cms;
  return std::string{"Remove the call of System.gc()"} +
         (can_be_concurrent ? ", or add -XX:+ExplicitGCInvokesConcurrent." : ".") +
         " If the JDK makes it to free direct buffers, raise -XX:MaxDirectMemorySize.";
}

std::string remedy_for_out_of_memory(model::MemoryArea area) {
  return area == model::MemoryArea::metaspace
             ? "Raise -XX:MaxMetaspaceSize, or look for class loaders that are never freed."
             : "Raise -Xmx, or find what fills the heap with -XX:+HeapDumpOnOutOfMemoryError.";
}

std::string remedy_for_stalls(const Jvm& jvm) {
  return jvm.is_hotspot
             ? "The application allocates faster than memory is freed. Raise -Xmx, or " + earlier_cycles(jvm) + '.'
             : "Start collections earlier, or make the heap larger.";
}

std::string remedy_for_full_heap(const Jvm& jvm) {
  return jvm.is_hotspot ? "The heap is nearly full of live data. Raise -Xmx, or find what holds it with `jcmd PID "
                          "GC.class_histogram`."
                        : "The heap is nearly full of live data. Make it larger.";
}

std::string remedy_for_growth(const Jvm& jvm) {
  return std::string{"Unless the application is still loading data, this is a leak."} +
         (jvm.is_hotspot ? " Compare two runs of `jcmd PID GC.class_histogram`." : "");
}

std::string what_to_record(const Jvm& jvm, bool was_live, bool has_safepoints) {
  if (!jvm.is_hotspot)
    return "Give the pause's phases workers and termination scopes, and watch the wait for a CPU with `gcmeter stat`.";
  if (was_live)
    return "Watch the host for swapping, slow disks under the logs, and stolen time, as `vmstat 1` shows them.";
  const std::string live = "`gcmeter run`, or `stat --log --duration`, adds what the scheduler did.";
  if (has_safepoints && (jvm.collector == zgc || jvm.collector == shenandoah))
    return "This collector logs no CPU time. " + live;
  std::string options = "-Xlog:gc*,safepoint";
  if (jvm.collector == g1) options += ",gc+phases=debug";
  if (jvm.is_legacy()) options = "-XX:+PrintGCDetails -XX:+PrintGCApplicationStoppedTime";
  return "Log with " + options + ". " + live;
}

}  // namespace gcmeter::runtimes
