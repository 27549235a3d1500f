#include "analysis/diagnose/evidence.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/account/shares.hpp"
#include "core/text.hpp"

namespace gcmeter::analysis {
namespace {

using model::Part;
using model::Stop;
using Sentences = std::vector<std::string>;

// Each function gives a sentence, which is empty where its figure is unknown.

template <class Tag>
std::string time(Duration<Tag> duration) {
  return core::duration_text(duration.ns());
}

std::string share(std::optional<double> part) {
  return fmt::format("{:.0f}%", 100 * part.value_or(0));
}

std::string reach(const Stop& stop, const model::StopTimes& times) {
  const std::string inside =
      stop.pauses.empty() ? stop.operation.value_or("the operation") + " took " + time(stop.stopped - times.reach)
                          : "the GC pause in it took " + time(times.paused);
  return fmt::format("Threads took {} to reach the safepoint, {} of the stop; {}.", time(times.reach),
                     share(core::ratio(times.reach, stop.stopped)), inside);
}

std::string operation(const Stop& stop, const model::StopTimes& times) {
  const std::string length = time(stop.stopped - times.reach - times.paused);
  return stop.operation
             ? fmt::format("The safepoint was for {}, which took {}.", *stop.operation, length)
             : fmt::format("The safepoint has no GC pause in it. Its operation took {}, and is not named.", length);
}

std::string throttling(const Stop& stop, const model::Run& run) {
  const auto& seen = stop.scheduling;
  if (!seen) return "";
  if (!seen->throttled) return "Its cgroup could not be read, so it may have been throttled by a CPU limit.";
  if (seen->throttled == WorkerTime{}) return "Its cgroup was not throttled.";
  const std::string limit = run.quota ? fmt::format(", with a CPU limit of {:.3g},", run.quota->cpus) : "";
  return fmt::format("Its cgroup{} was throttled for {}, summed over CPUs, in the {} around the stop.", limit,
                     time(*seen->throttled), time(seen->window));
}

std::string run_queue(const Stop& stop) {
  const auto& seen = stop.scheduling;
  if (!seen || !seen->run_queue) return "";
  return fmt::format("GC threads waited {} for a CPU and ran for {}, in the {} around the stop.",
                     time(*seen->run_queue), time(seen->cpu), time(seen->window));
}

std::string pause_cpu(const model::StopTimes& times) {
  // It is counted in steps of 10 ms.
  if (!times.cpu || times.paused.seconds() < 0.015) return "";
  return fmt::format("The pause took {} of real time, with {:.2f} s of user and {:.2f} s of system time.",
                     time(times.paused), times.cpu->user.seconds(), times.cpu->system.seconds());
}

std::string busy_workers(const model::StopTimes& times) {
  if (!times.cpu || times.workers < 2 || times.busy.seconds() < 1.5 * (times.cpu->user + times.cpu->system).seconds())
    return "";
  return fmt::format("Its {} workers were timed at {} of work in all, far more than they ran.", times.workers,
                     time(times.busy));
}

std::string what_it_waited_for(const Stop& stop, double waiting_ns) {
  const model::Scheduling seen = stop.scheduling.value_or(model::Scheduling{});
  if (!seen.run_queue) {
    return "Its threads were starved by other work or throttled by a cgroup's CPU limit, or they waited for a disk or "
           "for swap. A log cannot tell which.";
  }
  if (seen.stolen && real_ns(*seen.stolen) >= waiting_ns / 2)
    return fmt::format("A hypervisor took {} from this machine's CPUs in the seconds before its end.",
                       time(*seen.stolen));
  if (real_ns(*seen.run_queue) >= waiting_ns / 2) return "";
  return "For the rest they neither ran nor waited for a CPU, as when a hypervisor takes it away or they wait for "
         "swap.";
}

std::string termination(const model::StopTimes& times) {
  const WallTime idle = times.by_phase[model::Work::idle_workers];
  return fmt::format("Each of the {} workers spent {} in termination on average, {} of the pause, waiting for work.",
                     times.workers, time(idle), share(core::ratio(idle, times.paused)));
}

/// The rows that have no others under them, longest first.
std::vector<const model::Step*> leaves_by_time(const std::vector<model::Step>& steps) {
  std::vector<const model::Step*> leaves;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    // A phase stands for itself where the rows under it leave most of its time unexplained.
    WallTime inside;
    for (std::size_t j = i + 1; j < steps.size() && steps[j].depth > steps[i].depth; ++j) {
      if (steps[j].depth == steps[i].depth + 1) inside += steps[j].time();
    }
    if (inside.ns() <= steps[i].time().ns() / 2) leaves.push_back(&steps[i]);
  }
  std::ranges::stable_sort(leaves, std::greater{}, &model::Step::time);
  return leaves;
}

Sentences longest_phases(const Stop& stop, const model::Run& run) {
  const Stop::Pause& pause = *std::ranges::max_element(stop.pauses, {}, &Stop::Pause::duration);
  Sentences sentences;
  for (const model::Step* step : leaves_by_time(pause.phases)) {
    const auto part = core::ratio(step->time(), pause.duration);
    if (sentences.size() == 3 || part < 0.1) break;
    sentences.push_back(fmt::format("{} took {}{}, {} of the pause{}.", step->name, time(step->time()),
                                    step->workers ? " for each worker" : "", share(part),
                                    step->usual_share ? " against the usual " + share(step->usual_share) : ""));
  }
  if (!sentences.empty()) return sentences;
  const auto same = std::ranges::find_if(run.phases, [&](const model::Phase& phase) {
    return phase.p50 && phase.count > 1 && phase.path.back() == pause.name;
  });
  const std::string usual =
      same == run.phases.end() ? "" : ", against a median of " + time(same->p50.value_or(WallTime{}));
  return {fmt::format("{} took {}{}. No phase of any size was recorded in it.", pause.name.value_or("The pause"),
                      time(pause.duration), usual)};
}

/// For a stop in which nothing stands out, or nothing can be seen.
Sentences work(const Stop& stop, const model::StopTimes& times, const model::Run& run) {
  if (stop.pauses.empty())
    return {fmt::format("No pause was recorded inside this safepoint of {}.", time(stop.stopped))};
  Sentences sentences = longest_phases(stop, run);
  sentences.push_back(pause_cpu(times));
  if (const WallTime rest = stop.stopped - times.reach - times.paused; rest > times.paused) {
    sentences.push_back(
        fmt::format("Of the stop, {} went to entering and leaving the safepoint, or to writing logs.", time(rest)));
  }
  if (times.reach > times.paused) sentences.push_back(reach(stop, times));
  if (!times.cpu && !stop.scheduling && times.paused.seconds() >= 0.010)
    sentences.emplace_back("Nothing shows whether its threads had a CPU.");
  return sentences;
}

Sentences sentences_for(model::Cause cause, const Stop& stop, const Split& split, const model::Run& run) {
  using enum model::Cause;
  const model::StopTimes times = stop.times.value_or(model::StopTimes{});
  switch (cause) {
    case time_to_safepoint:
      return {reach(stop, times)};
    case cpu_throttled:
      return {stop.scheduling ? throttling(stop, run) : "No sample covers this stop, but the run was throttled.",
              run_queue(stop), pause_cpu(times)};
    case cpu_starved:
      return {run_queue(stop), pause_cpu(times), busy_workers(times), what_it_waited_for(stop, split[Part::starved]),
              throttling(stop, run)};
    case kernel_time:
      return {pause_cpu(times), "System time in a pause goes to page faults, huge pages or swap.",
              split[Part::page_faults] > split[Part::kernel] / 4
                  ? "For the rest its threads were not running: they waited for swap, a disk or a CPU."
                  : ""};
    case worker_imbalance:
      return {termination(times)};
    case other_operation:
      return {operation(stop, times)};
    case log_io:
      return {fmt::format("{} of the stop passed while the log was written, and no work was done.",
                          time(wall_time(split[Part::logging]))),
              stop.scheduling ? "" : "A thread that lost its CPU just then would look the same."};
    default:
      return work(stop, times, run);
  }
}

}  // namespace

Sentences evidence_for(model::Cause cause, const Stop& stop, const Split& split, const model::Run& run) {
  Sentences sentences = sentences_for(cause, stop, split, run);
  std::erase(sentences, "");
  return sentences;
}

}  // namespace gcmeter::analysis
