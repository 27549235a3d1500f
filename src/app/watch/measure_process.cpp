#include "app/watch/measure_process.hpp"

#include "analysis/diagnose/conclude.hpp"
#include "analysis/live/live_run.hpp"
#include "analysis/merge/add_up.hpp"
#include "app/launch/daemons.hpp"
#include "app/launch/signals.hpp"
#include "app/logs/existing_log.hpp"
#include "app/or_throw.hpp"
#include "app/watch/process_watch.hpp"
#include "model/common_notes.hpp"
#include "runtimes/hotspot/heap_counters.hpp"
#include "runtimes/thread_groups.hpp"

namespace gcmeter::app {
namespace {

namespace proc = sources::proc;

const model::NoteKind process_ended_note{
    "process_ended",
    "The process ended before the window did. Take the figures as those of the shorter time.",
    "The process ended {covered_ns} into the last window.",
    {.concerns_memory = true}};
const model::NoteKind memory_unsplit_note{
    "memory_unsplit",
    "The kernel does not let gcmeter see which pages of the process are resident. Run gcmeter as the user of the "
    "process, or as root.",
    "This user may not read the process's `maps` and `pagemap`, so its memory cannot be split. Run gcmeter as the user "
    "of "
    "the process, or as root.",
    {.concerns_memory = true}};

enum class WindowEnd : std::uint8_t { reached, process_ended, interrupted };

/// Samples in between too, so that threads which exit keep their time.
WindowEnd watch_until(ProcessWatch& watch, std::optional<ExistingLog>& log, Instant end, const sigset_t& interrupts) {
  while (true) {
    const bool interrupted = wait_for_signal(interrupts, std::min(watch.next_sample(), end)).has_value();
    const bool last = interrupted || Clock::now() >= end;
    if (!(last ? watch.sample_fully() : watch.sample())) return WindowEnd::process_ended;
    if (last) return interrupted ? WindowEnd::interrupted : WindowEnd::reached;
    while (log && log->poll() && Clock::now() < std::min(watch.next_sample(), end)) {
    }
  }
}

model::Profile close_window(ProcessWatch& watch, std::span<const model::GroupRule> rules,
                            std::optional<ExistingLog>& log, WindowEnd end) {
  if (end != WindowEnd::process_ended) watch.read_memory();
  const model::Observation seen = watch.next_window();
  model::MeasuredRun run = analysis::live_run(seen, rules);
  if (log) log->add_to(run, seen);
  watch.add_stops_to(run, end != WindowEnd::process_ended);
  watch.add_memory_to(run);
  if (watch.is_thorough() && run.memory && !run.memory->is_split()) run.warnings.push_back(memory_unsplit_note());
  if (seen.identity.jvm && seen.counters && run.pauses && run.pauses->count > 0)
    run.out_of_memory = stronger(run.out_of_memory, runtimes::hotspot::lack_of_memory_in(*seen.counters));
  if (!seen.identity.jvm && run.cpu && !run.cpu->gc) {
    if (auto hint = point_to_child_jvm(watch.process())) run.warnings.push_back(std::move(*hint));
  }
  runtimes::warn_of_empty_groups(rules, run);
  const model::Facts covered{{"covered_ns", seen.wall.ns()}};
  if (end == WindowEnd::process_ended) run.warnings.push_back(process_ended_note(covered));
  if (end == WindowEnd::interrupted) run.warnings.push_back(model::notes::interrupted(covered));
  model::Profile profile = analysis::add_up({analysis::finished(std::move(run))});
  analysis::conclude(profile);
  return profile;
}

}  // namespace

void measure_process(int pid, const Windows& windows, std::span<const model::GroupRule> rules,
                     const model::Query& query, const std::function<void(const model::Profile&)>& on_profile) {
  or_throw(proc::check_mount());
  proc::Process process = or_throw(proc::Process::open(pid));
  std::optional<ExistingLog> log;
  if (windows.log) log.emplace(process, *windows.log);
  const Instant started = process.started();
  ProcessWatch watch{std::move(process), started, rules};
  watch.allow_reading_memory();
  if (!watch.sample_fully()) throw InputError{"process {} has exited, or is a kernel thread", pid};
  const bool is_whole_life = !windows.duration && !windows.interval;
  if (log) log->begin(watch.observe(), query, !is_whole_life);
  // So many splits show how a part grows.
  constexpr int splits = 30;
  if (windows.splits_memory)
    watch.split_memory({ResidentWatch::Depth::thorough, windows.duration.value_or(Span{}) / splits, 4});
  if (is_whole_life) return on_profile(close_window(watch, rules, log, WindowEnd::reached));

  // Reading a long log takes time, which must not count towards the first window.
  if (log) watch.sample_fully();
  const Instant begin = Clock::now();
  watch.next_window();
  watch.poll_stops(query, log.has_value());
  if (log) log->open_window(watch.observe().start_time);
  if (windows.splits_memory) watch.read_memory();

  const sigset_t interrupts = block_interrupts();
  const Instant finish = windows.duration ? begin + *windows.duration : Instant::max();
  while (true) {
    // Windows keep their rhythm, and those missed while gcmeter could not run become one.
    const Span elapsed = Clock::now() - begin;
    const Instant end =
        windows.interval ? std::min(finish, begin + (elapsed / *windows.interval + 1) * *windows.interval) : finish;
    const WindowEnd how = watch_until(watch, log, end, interrupts);
    if (how == WindowEnd::process_ended) watch.read_final_cpu();
    on_profile(close_window(watch, rules, log, how));
    if (how != WindowEnd::reached || end == finish) return;
  }
}

}  // namespace gcmeter::app
