#include <algorithm>

#include "runtimes/hotspot/advice.hpp"
#include "runtimes/hotspot/hotspot.hpp"

namespace gcmeter::runtimes::hotspot {
namespace {

using model::Collector;

const model::NoteKind no_pauses_note{
    "no_pauses",
    "The log or recording has no single pauses. Add the options that the note gives.",
    "Pauses are not in this log, and the time of a cycle is no pause. They need {option}",
    {.is_advice_on_logging = true, .is_answered_by = model::has_single_pauses}};
const model::NoteKind no_safepoints_note{"no_safepoints",
                                         "The log or recording has no safepoints. Add the options that the note gives.",
                                         "Time to safepoint needs {option}",
                                         {.is_advice_on_logging = true, .is_answered_by = model::has_stopped_time}};
const model::NoteKind no_times_note{"no_times",
                                    "The log has no time stamps. Add the options that the note gives.",
                                    "Wall time, rates and utilisation need {option}",
                                    {.is_advice_on_logging = true, .is_answered_by = [](const model::Run& run) {
                                       return run.wall && !run.spread.utilisation.empty();
                                     }}};
const model::NoteKind no_phases_note{
    "no_phases",
    "The log lacks the phases of pauses, or their workers. Add the options that the note gives.",
    "",
    {.is_advice_on_logging = true, .is_answered_by = model::has_workers}};
const model::NoteKind no_cpu_note{
    "no_cpu",
    "The log or recording has no GC CPU. Use `run`, `stat` or the recorder for that.",
    "GC CPU needs `gcmeter run` or `stat`, or from JDK 26 -Xlog:cpu",
    {.is_advice_on_logging = true, .is_answered_by = [](const model::Run& run) { return run.cpu.has_value(); }}};

const model::NoteKind stalls_unseen_note{
    "stalls_unseen",
    "A concurrent collector was watched with no log, so its stalls are unknown. Give the JVM a log.",
    "ZGC and Shenandoah can hold up threads that allocate, with no stop, and that may cost far more than all of this. "
    "Only a log shows it, as from -Xlog:gc*",
    {.is_advice_on_logging = true, .is_answered_by = [](const model::Run& run) { return run.stalls.has_value(); }}};

bool has_parts(const model::Run& run) {
  return std::ranges::any_of(
      run.phases, [](const model::Phase& phase) { return phase.path.size() > 1 && phase.kind == Kind::pause; });
}

/// Empty if the log has all that its collector tells of phases.
std::string_view advice_on_phases(const model::RunFacts& facts, const model::Run& run) {
  const auto collector = run.subject.collector;
  if (!run.pauses || run.pauses->count == 0 || has_workers(run) || facts.shows_workers || collector == Collector::zgc)
    return "";
  const bool shows_parts = facts.shows_parts || has_parts(run);
  if (facts.legacy_log) {
    const bool detailed = shows_parts || run.heap.value_or(model::Heap{}).promotion_rate;
    return detailed ? "" : "Phases and promotion need -XX:+PrintGCDetails";
  }
  if (collector == Collector::shenandoah) {
    constexpr int first_release_without_pacing = 26;
    const std::optional<int> release = jvm_of(run).release;
    if (!release) return "Phases, workers and, up to JDK 25, pacing need -Xlog:gc+stats";
    return *release < first_release_without_pacing ? "Phases, workers and pacing need -Xlog:gc+stats"
                                                   : "Phases and workers need -Xlog:gc+stats";
  }
  if (collector != Collector::g1) return shows_parts ? "" : "Phases need -Xlog:gc+phases*=debug";
  return shows_parts ? "Worker balance and termination need -Xlog:gc+phases=debug"
                     : "Phases and workers need -Xlog:gc+phases=debug";
}

void explain_log(const model::RunFacts& facts, model::Run& run) {
  const auto add = [&](const model::NoteKind& kind, const char* legacy_option, const char* option) {
    run.warnings.push_back(kind({{"option", facts.legacy_log ? legacy_option : option}}));
  };
  if (!run.pauses) add(no_pauses_note, "-XX:+PrintGCDetails", "-Xlog:gc,gc+phases");
  if (!run.safepoints) add(no_safepoints_note, "-XX:+PrintGCApplicationStoppedTime", "-Xlog:safepoint");
  if (!facts.has_times) add(no_times_note, "-XX:+PrintGCTimeStamps", "the uptime decorator");
  if (const std::string_view advice = advice_on_phases(facts, run); !advice.empty())
    run.warnings.push_back(no_phases_note.worded(advice));
}

void explain_recording(model::Run& run) {
  if (!run.pauses || !run.pauses->count)
    run.warnings.push_back(
        no_pauses_note.worded("Single pauses need the event jdk.GCPhasePause; if it was on, none happened."));
  if (!run.safepoints) {
    run.warnings.push_back(
        no_safepoints_note.worded("Time to safepoint needs the events jdk.SafepointBegin, jdk.SafepointEnd and "
                                  "jdk.SafepointStateSynchronization, each with threshold=0ms."));
  }
}

/// Phases are worth the trouble only for a long pause.
void explain_polling(bool is_running, model::Run& run) {
  constexpr WallTime worth_a_log{std::chrono::milliseconds{50}};
  if (jvm_of(run).traits().is_concurrent) run.warnings.push_back(stalls_unseen_note());
  if (!run.pauses || run.pauses->max < worth_a_log) return;
  if (jvm_of(run).is_legacy())
    return run.warnings.push_back(no_phases_note.worded("Phases need a log, from -Xloggc:FILE -XX:+PrintGCDetails"));
  if (!is_running || !run.subject.pid)
    return run.warnings.push_back(no_phases_note.worded("Phases need a log, from -Xlog:gc*,gc+phases=debug,safepoint"));
  const std::string command = fmt::format("jcmd {0} VM.log output=/tmp/gc-{0}.log", *run.subject.pid);
  run.warnings.push_back(no_phases_note.worded(
      "Phases need a log. This starts one of at most 24 MiB, with no restart: `{start}` This ends it: `{end}`",
      {{"start", command + " output_options=filecount=2,filesize=8m 'what=gc*,gc+phases=debug,safepoint'"},
       {"end", command + " what=all=off"}}));
}

}  // namespace

void HotSpot::explain_missing_detail(const model::RunFacts& facts, model::Run& run) const {
  if (facts.polled) return explain_polling(facts.polled->is_running, run);
  facts.is_recording ? explain_recording(run) : explain_log(facts, run);
  if (!run.cpu) run.warnings.push_back(no_cpu_note());
}

}  // namespace gcmeter::runtimes::hotspot
