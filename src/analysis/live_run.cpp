#include "analysis/live_run.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/history.hpp"
#include "analysis/jvm_threads.hpp"
#include "analysis/library_host.hpp"
#include "analysis/sums.hpp"
#include "analysis/thread_groups.hpp"
#include "runtimes/hotspot_counters.hpp"
#include "runtimes/java_command.hpp"

namespace gcmeter::analysis {
namespace {

using model::Collector;
using model::Observation;

std::optional<bool> is_generational(const Observation& observation, std::optional<Collector> collector) {
  if (!collector) return std::nullopt;
  if (collector != Collector::zgc && collector != Collector::shenandoah) return collector != Collector::epsilon;
  const auto roles = jvm_roles(observation, collector);
  if (!gc_threads_are_named(observation, collector, roles)) return std::nullopt;
  return std::ranges::any_of(roles,
                             [](const runtimes::ThreadRole* role) { return role != nullptr && role->generational; });
}

model::Subject subject_of(const Observation& observation) {
  const model::Identity& identity = observation.identity;
  const runtimes::JavaCommand command{identity, observation.counters};
  model::Subject subject{.runtime = model::Runtime::native, .pid = identity.pid, .arguments = identity.arguments};
  if (!command.name().empty()) subject.name = command.name();
  if (!identity.jvm) return subject;

  subject.runtime = model::Runtime::hotspot;
  subject.options = command.gc_options();
  if (observation.counters) {
    subject.version = runtimes::java_version(*observation.counters);
    subject.collector = runtimes::collector_of(*observation.counters);
  }
  if (!subject.collector) subject.collector = collector_by_threads(observation);
  if (!subject.collector) subject.collector = command.collector();
  subject.generational = is_generational(observation, subject.collector);
  return subject;
}

std::optional<model::Pauses> pauses_in(const model::Counters& now, const std::optional<model::Counters>& before) {
  auto pauses = runtimes::pauses_of(now);
  if (!pauses || !before) return pauses;
  const model::Pauses earlier = runtimes::pauses_of(*before).value_or(model::Pauses{});
  pauses->count = rise(earlier.count, pauses->count);
  pauses->total = rise(earlier.total, pauses->total);
  return pauses->count && pauses->total ? pauses : std::nullopt;
}

std::optional<model::Safepoints> safepoints_in(const model::Counters& now,
                                               const std::optional<model::Counters>& before) {
  const auto safepoints = runtimes::safepoints_of(now);
  if (!safepoints || !before) return safepoints;
  const auto earlier = runtimes::safepoints_of(*before);
  if (!earlier || earlier->count > safepoints->count) return std::nullopt;
  return model::Safepoints{safepoints->count - earlier->count, rise(earlier->stopped, safepoints->stopped),
                           rise(earlier->reach, safepoints->reach)};
}

void add_stops(const model::Counters& now, const std::optional<model::Counters>& before, model::Run& run) {
  run.sources.push_back({model::SourceKind::hsperfdata});
  run.fingerprint = runtimes::fingerprint_of(now, run.start_time);
  run.pauses = pauses_in(now, before);
  run.safepoints = safepoints_in(now, before);
  const bool uncounted = run.subject.collector == Collector::shenandoah || run.subject.collector == Collector::zgc;
  if (!run.pauses && uncounted) {
    run.warnings.push_back({"pauses_not_counted",
                            "This collector has no counter of pauses alone. They are part of the stopped time, and a "
                            "GC log (-Xlog:gc) lists them."});
  } else if (!run.pauses || !run.safepoints) {
    run.warnings.push_back({"counters_incomplete",
                            "The JVM's pause or safepoint counters are missing or went back. If it was still "
                            "starting, measure again; a GC log also lists its pauses."});
  } else if (run.pauses->bound == model::Bound::lower) {
    run.warnings.push_back({"pauses_undercounted",
                            "This JDK does not count G1's remark and cleanup pauses. They are part of the stopped "
                            "time, and a GC log (-Xloggc:FILE) lists them."});
  }
  if (run.safepoints && !run.safepoints->stopped) {
    run.warnings.push_back({"stopped_time_unknown",
                            "What this JDK's counter of stopped time includes is not known. -Xlog:safepoint logs "
                            "each stop."});
  }
}

bool never_started(const Observation& observation) {
  if (!observation.identity.jvm) return false;
  // The launcher has two threads, and a JVM that runs has several more.
  return observation.counters ? !runtimes::initialised_at(*observation.counters) : observation.first_names.size() < 3;
}

model::Warning explain_unknown_gc(const Observation& observation) {
  if (!observation.identity.jvm) {
    return {"not_a_jvm",
            "This is not a HotSpot JVM or a host of libgcmeter, so its GC threads are not known. Name them with "
            "--gc-group NAME=GLOB."};
  }
  return {"gc_threads_unknown",
          "GC CPU is unknown: no threads have the names of the JVM's GC and VM threads. Older builds of JDK 8 call "
          "every thread \"java\", so use a recent build."};
}

}  // namespace

std::string explain_missing_counters(const model::Identity& identity, const model::CountersGap& gap) {
  using enum model::CountersGap::Reason;
  const runtimes::JavaCommand command{identity, std::nullopt};
  if (command.flag("UsePerfData") == false) return "the JVM runs with -XX:-UsePerfData. Start it without that option.";
  if (command.flag("PerfDisableSharedMem") == true) {
    return "the JVM runs with -XX:+PerfDisableSharedMem. Start it without that option.";
  }
  const std::string owner = identity.uid > 0U ? fmt::format("uid {} or as ", identity.uid.value_or(0)) : "";
  switch (gap.reason) {
    case no_permission:
      return fmt::format("this user may not read the process's counters. Run gcmeter as {}root.", owner);
    case unknown_user:
      return fmt::format("{} has no passwd entry, so the JVM publishes no counters. Give it an entry.", owner);
    case deleted:
      return "the hsperfdata file was deleted, perhaps by a cleaner of /tmp. Root can still read it.";
    case unreadable:
      return fmt::format("the hsperfdata file is unusable ({}). The JVM makes a new one when restarted.", gap.detail);
    case not_published:
      break;
  }
  return "the JVM publishes no hsperfdata file. It needs a writable /tmp, and neither -XX:-UsePerfData nor "
         "-XX:+PerfDisableSharedMem.";
}

model::Run counters_run(const model::Counters& counters) {
  const Observation saved{.identity = {.jvm = true}, .counters = counters};
  model::Run run{.subject = subject_of(saved),
                 .start_time = runtimes::started_at(counters),
                 .wall = runtimes::uptime_of(counters)};
  run.subject.pid.reset();
  run.fingerprint.jvm_start = run.start_time;
  run.subject.arguments.reset();
  if (is_library_host(saved)) {
    add_host_figures(saved, run);
    run.cpu.reset();
    run.warnings.clear();
  } else {
    add_stops(counters, std::nullopt, run);
  }
  run.warnings.push_back(
      {"counters_only", "Counters hold only sums. Single pauses and phases need a log or a recording."});
  return run;
}

model::Run live_run(const Observation& observation, std::span<const model::GroupRule> rules) {
  model::Run run{
      .subject = subject_of(observation),
      .sources = {{model::SourceKind::proc}},
      .start_time = observation.start_time,
      .wall = observation.wall,
      .cpus = observation.identity.cpus,
      .peak_rss_bytes = observation.peak_rss_bytes,
      .quota = observation.quota,
  };
  if (is_library_host(observation)) {
    add_host_figures(observation, run);
    add_history(observation, run);
    return run;
  }
  const model::Cpu& cpu = run.cpu.emplace(group_cpu(observation, run.subject.collector, rules, run.warnings));
  add_history(observation, run);
  if (!cpu.gc && never_started(observation)) {
    run.warnings.push_back({"jvm_not_started", "The JVM had not finished starting, so it has no GC figures."});
    return run;
  }
  if (!cpu.gc) run.warnings.push_back(explain_unknown_gc(observation));
  if (observation.coarse_clock) {
    run.warnings.push_back({"no_schedstat",
                            "This kernel has no usable schedstat, so each thread's time is rounded down to 10 ms and "
                            "the wait for a CPU is unknown. A kernel with CONFIG_SCHED_INFO gives both."});
  }
  if (!observation.identity.jvm) return run;
  if (observation.counters) {
    const bool started_in_window = runtimes::initialised_at(*observation.counters) >=
                                   std::chrono::floor<std::chrono::milliseconds>(observation.start_time);
    add_stops(*observation.counters, started_in_window ? std::nullopt : observation.counters_before, run);
  } else {
    run.warnings.push_back(
        {"no_hsperfdata", "Pauses and safepoints are unknown: " +
                              explain_missing_counters(observation.identity, observation.counters_gap)});
  }
  return run;
}

}  // namespace gcmeter::analysis
