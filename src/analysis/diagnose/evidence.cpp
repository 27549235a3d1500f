#include "analysis/diagnose/evidence.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"

namespace gcmeter::analysis::evidence {
namespace {

template <class Tag>
std::string time(Duration<Tag> duration) {
  return core::duration_text(duration.ns());
}

std::string share(std::optional<double> part) {
  return fmt::format("{:.0f}%", 100 * part.value_or(0));
}

}  // namespace

std::string reach(const StopFacts& facts) {
  const model::Stop& stop = facts.stop;
  const WallTime late = stop.reach.value_or(WallTime{});
  const std::string inside = stop.pauses.empty() ? stop.operation.value_or("the operation") + " took " +
                                                       time(std::max(stop.stopped - late, WallTime{}))
                                                 : "the GC pause in it took " + time(stop.paused());
  return fmt::format("Threads took {} to reach the safepoint, {} of the stop; {}.", time(late),
                     share(core::ratio(late, stop.stopped)), inside);
}

std::string rest(const StopFacts& facts) {
  const model::Stop& stop = facts.stop;
  if (stop.pauses.empty()) return fmt::format("No pause was recorded inside this safepoint of {}.", time(stop.stopped));
  return fmt::format(
      "Only {} of the {} was the pause{}. The rest went to entering and leaving the safepoint, or to writing logs.",
      time(stop.paused()), time(stop.stopped), stop.reach ? ", and " + time(*stop.reach) + " reaching it" : "");
}

std::string logging(const StopFacts& facts, WallTime waited) {
  return fmt::format("{} of the stop passed between lines of the log that no work lies between.{}", time(waited),
                     facts.wait_share ? "" : " A thread that lost its CPU just then would look the same.");
}

std::string operation(const StopFacts& facts) {
  const model::Stop& stop = facts.stop;
  const std::string length = time(std::max(stop.stopped - stop.reach.value_or(WallTime{}) - stop.paused(), WallTime{}));
  return stop.operation
             ? fmt::format("The safepoint was for {}, which took {}.", *stop.operation, length)
             : fmt::format("The safepoint has no GC pause in it. Its operation took {}, and is not named.", length);
}

std::string throttling(const StopFacts& facts) {
  const auto& seen = facts.stop.scheduling;
  if (!seen) return "";
  if (!seen->throttled) return "Its cgroup could not be read, so it may have been throttled by a CPU limit.";
  if (seen->throttled == WorkerTime{}) return "Its cgroup was not throttled.";
  const std::string limit = facts.run.quota ? fmt::format(", with a CPU limit of {:.3g},", facts.run.quota->cpus) : "";
  return fmt::format("Its cgroup{} was throttled for {}, summed over CPUs, in the {} around the stop.", limit,
                     time(*seen->throttled), time(seen->window));
}

std::string waiting(const StopFacts& facts) {
  const auto& seen = facts.stop.scheduling;
  if (!seen || !seen->run_queue) return "";
  return fmt::format("GC threads waited {} for a CPU and ran for {}, in the {} around the stop.",
                     time(*seen->run_queue), time(seen->cpu), time(seen->window));
}

std::string pause_cpu(const StopFacts& facts) {
  // It is counted in steps of 10 ms.
  if (!facts.pause_cpu || facts.paused < 0.015) return "";
  return fmt::format("The pause took {} of real time, with {:.2f} s of user and {:.2f} s of system time.",
                     time(facts.stop.paused()), facts.pause_cpu->user.seconds(), facts.pause_cpu->system.seconds());
}

std::string system_time(const StopFacts& facts) {
  return pause_cpu(facts) + " System time in a pause goes to page faults, huge pages or swap.";
}

std::string starved_or_throttled() {
  return "Its threads were starved by other work or throttled by a cgroup's CPU limit, or they waited for a disk or "
         "for swap. A log cannot tell which.";
}

std::string busy_workers(const Teamwork& team) {
  return fmt::format("Its {} workers were timed at {} of work in all, far more than they ran.", team.workers,
                     time(team.busy()));
}

std::string idle_workers(const StopFacts& facts) {
  return fmt::format(
      "It could have kept {:.0f} CPUs busy. Its workers lacked either work that they could share, or CPUs.",
      facts.parallelism.value_or(1));
}

std::string termination(const Teamwork& team) {
  const WorkerTime idle = team.termination.value_or(WorkerTime{});
  return fmt::format("The {} workers spent {} of their {} in termination ({}), waiting for work.", team.workers,
                     time(idle), time(team.all), share(core::ratio(idle, team.all)));
}

std::string whole_pause(const StopFacts& facts) {
  const model::Stop::Pause& pause = *facts.longest_pause;
  const auto same = std::ranges::find_if(facts.run.phases, [&](const model::Phase& phase) {
    return phase.p50 && phase.count > 1 && phase.path.back() == pause.name;
  });
  const std::string usual =
      same == facts.run.phases.end() ? "" : ", against a median of " + time(same->p50.value_or(WallTime{}));
  return fmt::format("{} took {}{}. No phase of any size was recorded in it.", pause.name.value_or("The pause"),
                     time(pause.duration), usual);
}

std::vector<const model::Step*> leaves_by_time(const model::Stop::Pause& pause) {
  std::vector<const model::Step*> leaves;
  const std::vector<model::Step>& steps = pause.phases;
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

std::vector<std::string> longest_phases(const model::Stop::Pause& pause) {
  std::vector<std::string> sentences;
  for (const model::Step* step : leaves_by_time(pause)) {
    const auto part = core::ratio(step->time(), pause.duration);
    if (sentences.size() == 3 || part < 0.1) break;
    sentences.push_back(fmt::format("{} took {}{}, {} of the pause{}.", step->name, time(step->time()),
                                    step->workers ? " for each worker" : "", share(part),
                                    step->usual_share ? " against the usual " + share(step->usual_share) : ""));
  }
  return sentences;
}

}  // namespace gcmeter::analysis::evidence
