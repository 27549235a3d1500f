#include "runtimes/hotspot/advice.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "core/parse.hpp"
#include "runtimes/hotspot/hotspot.hpp"
#include "runtimes/hotspot/triggers.hpp"

namespace gcmeter::runtimes::hotspot {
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

constexpr std::string_view references = "Use fewer soft, weak and final references.";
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
    {"Unloading", classes},
    {"unloading", classes},
    {"Code Root", classes},
    {"Root", stacks},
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

std::string remedy_for_ordinary_work(const Jvm& jvm, std::string_view pause) {
  const bool is_full = pause.find("Full") != std::string_view::npos;
  if (jvm.traits().is_concurrent)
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

std::string and_fewer_workers(const Jvm& jvm) {
  if (!jvm.traits().has_workers) return ".";
  return jvm.collector == zgc ? ", and keep -XX:ConcGCThreads below the CPUs that it really gets."
                              : ", and keep -XX:ParallelGCThreads at the CPUs that it really gets.";
}

std::string earlier_cycles(const Jvm& jvm) {
  if (jvm.collector == cms)
    return "start cycles earlier with -XX:CMSInitiatingOccupancyFraction and -XX:+UseCMSInitiatingOccupancyOnly";
  if (!jvm.traits().is_concurrent) return "keep less data alive";
  std::string text = "give the collector more threads with -XX:ConcGCThreads";
  if (jvm.generational) return text;
  if (jvm.collector == zgc && jvm.release >= 21) return text + ", or add -XX:+ZGenerational";
  return jvm.collector == shenandoah && jvm.release >= 25 ? text + ", or try -XX:ShenandoahGCMode=generational" : text;
}

std::optional<int> release_of(const std::optional<std::string>& version) {
  std::string_view rest = version ? std::string_view{*version} : "";
  if (rest.starts_with("1.")) rest.remove_prefix(2);
  return core::to_integer<int>(rest.substr(0, rest.find_first_not_of("0123456789")));
}

Jvm jvm_of(const model::Run& run) {
  const model::Subject& subject = run.subject;
  Jvm jvm{subject.collector, subject.generational.value_or(false), release_of(subject.version)};
  if (!jvm.release && run.legacy_log) jvm.release = 8;
  jvm.has_named_a_late_thread =
      std::ranges::any_of(run.worst_stops, [](const model::Stop& stop) { return stop.late_thread.has_value(); });
  return jvm;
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

std::string remedy_for_failure(const Jvm& jvm) {
  return "The heap ran out during a collection. Raise -Xmx, or " + earlier_cycles(jvm) + '.';
}

std::string remedy_for_pinning() {
  return "Native code holds arrays in JNI critical sections, as Deflater and some drivers do. Pass it direct buffers, "
         "or smaller pieces of work. A larger heap would not help.";
}

std::string remedy_for_motive(model::Motive motive) {
  switch (motive) {
    case model::Motive::humongous:
      return "Allocate fewer very large objects, or make them ordinary with a larger -XX:G1HeapRegionSize.";
    case model::Motive::program:
      // Never -XX:+DisableExplicitGC: the JDK frees direct buffers through that call, and without it they run out.
      return "Remove the call of System.gc(). If the JDK makes it to free direct buffers, raise "
             "-XX:MaxDirectMemorySize.";
    case model::Motive::tool:
      return "A tool asked for this collection. `jcmd PID GC.class_histogram -all` needs none, though it too stops the "
             "application. Take dumps from an instance that is out of service.";
    case model::Motive::metaspace:
      return "Metaspace reached its threshold. Start it larger with -XX:MetaspaceSize, and check that "
             "-XX:MaxMetaspaceSize leaves room.";
    case model::Motive::metaspace_last_resort:
      return "Metaspace is at its limit. Raise -XX:MaxMetaspaceSize.";
    case model::Motive::code_cache:
      return "The collection was to free compiled code. Raise -XX:ReservedCodeCacheSize if that is frequent.";
    case model::Motive::heap:
    case model::Motive::gc_locker:
    case model::Motive::timer:
      break;
  }
  return "";
}

std::optional<bool> HotSpot::is_other_operation(std::string_view operation) const {
  return !is_gc_operation(operation);
}

std::string HotSpot::remedy_for_trigger(const model::Run& /*run*/, std::string_view trigger) const {
  return remedy_for_motive(motive_of(trigger));
}

std::string HotSpot::remedy_for_work(const model::Run& run, const model::Stop::Pause& pause,
                                     std::string_view phase) const {
  const Jvm jvm = jvm_of(run);
  if (pause.failure == pinned_failure) return remedy_for_pinning();
  std::string advice = remedy_for_trigger(run, pause.trigger.value_or(""));
  if (advice.empty() && pause.failure) return remedy_for_failure(jvm);
  if (advice.empty() && !jvm.traits().is_concurrent) advice = advice_on(by_phase, phase);
  return advice.empty() ? remedy_for_ordinary_work(jvm, pause.name.value_or("")) : advice;
}

std::string HotSpot::what_to_record(const model::Run& run, bool was_live, bool has_safepoints) const {
  const Jvm jvm = jvm_of(run);
  if (was_live)
    return "Watch the host for swapping, slow disks under the logs, and stolen time, as `vmstat 1` shows them.";
  const std::string live = "`gcmeter run`, or `stat --log --duration`, adds what the scheduler did.";
  if (has_safepoints && jvm.traits().is_concurrent) return "This collector logs no CPU time. " + live;
  std::string options = "-Xlog:gc*,safepoint";
  if (jvm.collector == g1) options += ",gc+phases=debug";
  if (jvm.is_legacy()) options = "-XX:+PrintGCDetails -XX:+PrintGCApplicationStoppedTime";
  return "Log with " + options + ". " + live;
}

}  // namespace gcmeter::runtimes::hotspot
