#include "runtimes/hotspot/advice.hpp"

#include <fmt/format.h>

#include <array>

#include "core/parse.hpp"
#include "runtimes/hotspot/sizing.hpp"

namespace gcmeter::runtimes::hotspot {
namespace {

using enum model::Collector;

std::string_view remedy_for_row(model::Work row) {
  if (row == model::Work::references) return "Use fewer soft, weak and final references.";
  if (row == model::Work::remembered_sets)
    return "Many old objects point to young ones. Update large old arrays and maps less often.";
  if (row == model::Work::class_unloading) return "Many classes were unloaded. Generate fewer at run time.";
  if (row == model::Work::strings) return "Tables of strings took the time. Intern or deduplicate fewer strings.";
  return row == model::Work::roots ? "Roots took the time. Use fewer threads, shallower stacks or fewer class loaders."
                                   : "";
}

constexpr auto by_operation = std::to_array<Wording<std::string_view>>({
    {"Bias", "Turn biased locking off with -XX:-UseBiasedLocking."},
    {"HeapDump", "Take heap dumps from an instance that is out of service."},
    {"HeapInspection", "A tool takes class histograms. Take them less often."},
    {"Thread", "A tool or library takes thread dumps. Take them less often, or with fewer threads running."},
    {"StackTrace", "A profiler samples all stacks at safepoints. Use JFR or async-profiler."},
    {"Deadlock", "A monitor checks for deadlocks. Check less often."},
    {"Redefine", "An agent redefines classes. Have it do so at start-up."},
    {"Deoptimize", "Compiled code was thrown away, as happens when classes are loaded late."},
    {"JFR", "Flight Recorder did this. Its `default` settings cost less than `profile`."},
    {"Cleanup",
     "The JVM only tidied its monitors and caches, which takes microseconds unless its threads lack a CPU. Check the "
     "host's load first. Failing that, look for very many locked objects."},
});

std::string remedy_for_young_work(const Case& c) {
  const std::string follows = "The time follows how much survives. ";
  if (c.run.subject.collector != g1) {
    return follows + "A smaller young generation (-Xmn) makes pauses shorter and more frequent. Or keep less alive" +
           (c.run.subject.collector == serial ? ", or use G1 with several CPUs." : ".");
  }
  if (given_number(c.run, "NewSize"))
    return follows + "-Xmn or -XX:NewSize keeps G1 from shrinking eden to meet its pause goal, so remove that.";
  return follows + (is_eden_held_down(c)
                        ? "Eden is small already, so a lower pause goal would not help. Keep less alive."
                        : "For shorter pauses lower -XX:MaxGCPauseMillis, or keep less alive.");
}

std::string remedy_for_ordinary_work(const Case& c, const model::Stop::Pause& pause) {
  const Jvm jvm = jvm_of(c.run);
  if (jvm.traits().is_concurrent)
    return pause.is_full ? remedy_for_failure(jvm)
                         : "This is the collector's fixed work. It grows with the number of threads.";
  if (pause.is_full)
    return "A full collection takes time in proportion to the live set. Raise -Xmx so that it is rare, or use a "
           "concurrent collector.";
  if (!has_words(pause.name.value_or(""), jvm.collector == cms ? "mark" : "remark")) return remedy_for_young_work(c);
  if (jvm.collector != cms) return "A remark finishes the marking. It grows with the pointers that changed meanwhile.";
  return "CMS scans the young generation in these pauses. -XX:+CMSScavengeBeforeRemark empties it first, and "
         "-XX:+CMSParallelRemarkEnabled has all workers share the scan.";
}

/// Empty for a collection that only says that the heap was full.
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

}  // namespace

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
  if (!jvm.release && subject.has_legacy_log) jvm.release = 8;
  return jvm;
}

std::string remedy_for_operation(const Jvm& jvm, std::string_view operation) {
  if (operation.empty()) {
    return jvm.is_legacy() ? "-XX:+PrintSafepointStatistics -XX:PrintSafepointStatisticsCount=1 names the operation."
                           : "-Xlog:safepoint, or the event jdk.ExecuteVMOperation, names the operation.";
  }
  return std::string{look_up(by_operation, operation)
                         .value_or("Find what asks for this operation. Tuning the collector will not shorten it.")};
}

std::string remedy_for_failure(const Jvm& jvm) {
  return "The heap ran out during a collection. Raise -Xmx, or " + earlier_cycles(jvm) + '.';
}

std::string remedy_for_pinning() {
  return "Native code holds arrays in JNI critical sections, as Deflater and some drivers do. Pass it direct buffers, "
         "or smaller pieces of work. A larger heap would not help.";
}

std::string HotSpot::remedy_for_work(const findings::Case& c, const model::Stop::Pause& pause, model::Work most) const {
  const Jvm jvm = jvm_of(c.run);
  if (pause.failure == model::pinned_failure) return remedy_for_pinning();
  std::string advice = remedy_for_motive(pause.motive);
  if (advice.empty() && pause.failure) return remedy_for_failure(jvm);
  if (advice.empty() && !jvm.traits().is_concurrent) advice = remedy_for_row(most);
  return advice.empty() ? remedy_for_ordinary_work(c, pause) : advice;
}

std::string HotSpot::what_to_record(const model::Run& run, bool was_live, bool has_safepoints) const {
  const Jvm jvm = jvm_of(run);
  if (was_live)
    return "Watch the host for swapping, slow disks under the logs, and stolen time, as `vmstat 1` shows them.";
  std::string live = "`gcmeter run`, or `stat --log --duration`, adds what the scheduler did.";
  if (has_safepoints && jvm.traits().is_concurrent) return "This collector logs no CPU time. " + live;
  // Only a log with details has the sizes of the generations.
  const bool has_details = run.heap && !run.heap->pools.empty();
  std::vector<std::string_view> lacking;
  if (!has_details) lacking.emplace_back(jvm.is_legacy() ? "-XX:+PrintGCDetails" : "gc*");
  if (!has_safepoints) lacking.emplace_back(jvm.is_legacy() ? "-XX:+PrintGCApplicationStoppedTime" : "safepoint");
  if (jvm.collector == g1 && !jvm.is_legacy() && !has_workers(run)) lacking.emplace_back("gc+phases=debug");
  if (lacking.empty()) return live;
  return jvm.is_legacy() ? fmt::format("Log with {}. {}", fmt::join(lacking, " "), live)
                         : fmt::format("Add {} to the tags of -Xlog. {}", fmt::join(lacking, ","), live);
}

}  // namespace gcmeter::runtimes::hotspot
