#include "analysis/missing_detail.hpp"

#include <algorithm>

namespace gcmeter::analysis {
namespace {

using model::Collector;

bool has_parts(const model::Run& run) {
  return std::ranges::any_of(
      run.phases, [](const model::Phase& phase) { return phase.path.size() > 1 && phase.kind == Kind::pause; });
}

bool has_workers(const model::Run& run) {
  return std::ranges::any_of(run.phases, [](const model::Phase& phase) { return phase.spread.has_value(); });
}

/// Empty if the log has all that its collector tells of phases.
std::string_view advice_on_phases(bool legacy, const model::Run& run) {
  const auto collector = run.subject.collector;
  if (!run.pauses || run.pauses->count == 0 || has_workers(run) || collector == Collector::zgc) return "";
  if (legacy) {
    const bool detailed = has_parts(run) || run.heap.value_or(model::Heap{}).promotion_rate;
    return detailed ? "" : "Phases and promotion need -XX:+PrintGCDetails";
  }
  if (collector == Collector::shenandoah) return "Phases, workers and pacing need -Xlog:gc+stats";
  if (collector != Collector::g1) return has_parts(run) ? "" : "Phases need -Xlog:gc+phases*=debug";
  return has_parts(run) ? "Worker balance and termination need -Xlog:gc+phases=debug"
                        : "Phases and workers need -Xlog:gc+phases=debug";
}

void explain_log(bool legacy, model::Run& run) {
  const auto add = [&](const char* code, std::string_view what, const char* legacy_option, const char* option) {
    run.warnings.push_back({code, fmt::format("{} {}", what, legacy ? legacy_option : option)});
  };
  if (!run.pauses) {
    add("no_pauses", "Pauses are not in this log, and the time of a cycle is no pause. They need",
        "-XX:+PrintGCDetails", "-Xlog:gc,gc+phases");
  }
  if (!run.safepoints)
    add("no_safepoints", "Time to safepoint needs", "-XX:+PrintGCApplicationStoppedTime", "-Xlog:safepoint");
  if (!run.wall && std::ranges::count(run.warnings, "pauses_overlap", &model::Warning::code) == 0) {
    add("no_times", "Wall time, rates and utilisation need", "-XX:+PrintGCTimeStamps", "the uptime decorator");
  }
  if (const std::string_view advice = advice_on_phases(legacy, run); !advice.empty())
    run.warnings.push_back({"no_phases", std::string{advice}});
}

void explain_recording(model::Run& run) {
  if (!run.pauses || !run.pauses->count) {
    run.warnings.push_back(
        {"no_pauses", "Single pauses need the event jdk.GCPhasePause; if it was on, none happened."});
  }
  if (!run.safepoints) {
    run.warnings.push_back({"no_safepoints",
                            "Time to safepoint needs the events jdk.SafepointBegin, jdk.SafepointEnd and "
                            "jdk.SafepointStateSynchronization, each with threshold=0ms."});
  }
}

}  // namespace

void explain_missing_detail(const model::RunFacts& facts, bool is_recording, model::Run& run) {
  if (run.subject.runtime != model::Runtime::hotspot) return;
  is_recording ? explain_recording(run) : explain_log(facts.legacy_log, run);
  if (!run.cpu) run.warnings.push_back({"no_cpu", "GC CPU needs `gcmeter run` or `stat`, or from JDK 26 -Xlog:cpu"});
}

void drop_answered_warnings(model::Run& run) {
  const bool pauses = run.pauses && run.pauses->count && run.pauses->max;
  std::erase_if(run.warnings, [&](const model::Warning& warning) {
    const std::string& code = warning.code;
    if (code == "no_pauses" || code == "pauses_not_counted" || code == "pauses_undercounted") return pauses;
    if (code == "no_safepoints" || code == "stopped_time_unknown") return run.safepoints && run.safepoints->stopped;
    if (code == "no_hsperfdata" || code == "counters_incomplete") return run.pauses && run.safepoints;
    if (code == "no_phases" || code == "counters_only") return has_workers(run) || (code == "counters_only" && pauses);
    return (code == "no_cpu" && run.cpu) || (code == "no_times" && run.wall && !run.utilisation.empty());
  });
}

}  // namespace gcmeter::analysis
