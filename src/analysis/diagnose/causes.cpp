// The rules that name the cause of a stop. The first that gives a verdict decides. docs/reference/causes.md lists them.
#include "analysis/diagnose/causes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>

#include "analysis/diagnose/evidence.hpp"
#include "analysis/diagnose/finding_kind.hpp"
#include "analysis/diagnose/stop_facts.hpp"
#include "core/text.hpp"

namespace gcmeter::analysis {
namespace {

using enum model::Cause;

/// In seconds. A smaller delay is the ordinary noise of a scheduler.
constexpr double noticeable = 0.010;
constexpr double ordinary_reach = 0.001;
/// A thread without a CPU is late for a few time slices at most. A longer wait has another reason.
constexpr double longest_starved_reach = 0.100;

/// A log's CPU times, which come in steps of 10 ms, say something of a pause of the first length, and much of the
/// second.
constexpr double least_timed_pause = 0.015;
constexpr double timed_precisely = 0.050;
constexpr int most_cpus = 1024;

// Shares of a stop.
constexpr double share_that_matters = 0.25;
constexpr double share_lost_to_waiting = 0.4;
constexpr double dominant_share = 0.4;

// Shares of their runnable time that threads waited for a CPU.
constexpr double slight_wait_share = 0.25;
constexpr double wait_share_to_mention = 0.3;
constexpr double marked_wait_share = 0.45;
constexpr double severe_wait_share = 0.65;
/// Workers that share CPUs with each other lose this much on an idle machine too.
constexpr double least_shared_wait = 0.025;

// Shares of the CPU time that a pause could have used.
constexpr double nearly_all_cpu = 0.85;
constexpr double enough_cpu = 0.65;
constexpr double mostly_idle_cpu = 0.62;
constexpr double about_half_cpu = 0.55;

// How many times their CPU time workers were timed as busy.
constexpr double well_over_cpu = 1.6;
constexpr double far_over_cpu = 2.5;

// System time.
constexpr double least_system_time = 0.040;
constexpr double system_over_user = 1.5;
constexpr double system_share_of_pause = 0.3;

// Termination, as a share of the workers' time and of the pause.
constexpr double least_idle_share = 0.3;
constexpr double idle_share_of_pause = 0.2;

struct Verdict {
  model::Cause cause;
  std::vector<std::string> evidence;
  std::string remedy;
  std::optional<model::Cause> second_cause{};
};
using Rule = std::optional<Verdict> (*)(const StopFacts&);

Verdict undecided(const StopFacts& facts, std::vector<std::string> evidence) {
  return {unknown, std::move(evidence),
          facts.runtime.what_to_record(facts.run, facts.wait_share.has_value(), facts.stop.reach.has_value())};
}

bool reach_dominates(const StopFacts& facts) {
  return facts.reach >= ordinary_reach && facts.reach > facts.stopped - facts.reach;
}

/// Whether the log's CPU time shows that the pauses had less than this share of the CPUs that they could have used.
std::optional<bool> had_less_cpu_than(const StopFacts& facts, double share) {
  if (!facts.most_cpu || facts.paused < facts.stopped / 2) return std::nullopt;
  return *facts.most_cpu < share * facts.parallelism.value_or(1) * facts.paused;
}

/// On an idle machine too, two workers share a CPU for some milliseconds, or give way to the JIT compilers.
bool waits_stand_out(const StopFacts& facts) {
  const bool works_alone = facts.stop.scheduling && facts.stop.scheduling->workers <= 1;
  const double least = facts.wait_share >= severe_wait_share || works_alone ? noticeable : least_shared_wait;
  return facts.wait_share >= marked_wait_share &&
         facts.lost_to_waiting >= std::max(least, share_lost_to_waiting * facts.stopped);
}

/// Whether waits that were counted around the stop were its own, and not those of a neighbour.
bool waits_are_its_own(const StopFacts& facts) {
  const auto lacked_cpu = had_less_cpu_than(facts, nearly_all_cpu);
  if (lacked_cpu == false && facts.paused >= timed_precisely) return false;
  return lacked_cpu == true || !facts.stop.scheduling.value_or(model::Scheduling{}).shared;
}

std::optional<Verdict> throttled(const StopFacts& facts) {
  if (!facts.stop.scheduling || facts.throttled < std::max(noticeable, share_that_matters * facts.stopped))
    return std::nullopt;
  const double outside = facts.stop.scheduling->window.seconds() - facts.stopped;
  const double surely_inside =
      (facts.throttled.value_or(0) / std::max(facts.run.cpus.value_or(most_cpus), 1)) - outside;
  double lost = std::max(surely_inside, waits_are_its_own(facts) ? facts.lost_to_waiting : 0);
  if (facts.most_cpu) lost = std::max(lost, facts.paused - *facts.most_cpu);
  const bool explains_reach = facts.reach <= longest_starved_reach || facts.reach - lost < longest_starved_reach / 2;
  if (lost < std::max(noticeable, share_that_matters * facts.stopped) || (reach_dominates(facts) && !explains_reach))
    return std::nullopt;
  return Verdict{cpu_throttled,
                 {evidence::throttling(facts), evidence::waiting(facts), evidence::pause_cpu(facts)},
                 findings::cpu_throttled.remedy_for(facts.run)};
}

std::optional<Verdict> waited_in_run_queue(const StopFacts& facts) {
  if (!waits_stand_out(facts)) return std::nullopt;
  if (!waits_are_its_own(facts) || facts.throttled >= share_that_matters * facts.lost_to_waiting) return std::nullopt;
  if (reach_dominates(facts) && facts.reach > longest_starved_reach) return std::nullopt;
  // More workers than CPUs wait for each other, and lose nothing by it.
  const model::Scheduling seen = facts.stop.scheduling.value_or(model::Scheduling{});
  const double cpus = facts.run.cpus.value_or(1);
  if (static_cast<double>(seen.workers) > cpus && had_less_cpu_than(facts, enough_cpu) != true &&
      seen.cpu.seconds() > enough_cpu * cpus * facts.stopped)
    return std::nullopt;
  return Verdict{cpu_starved,
                 {evidence::waiting(facts), evidence::pause_cpu(facts), evidence::throttling(facts)},
                 findings::cpu_starved.remedy_for(facts.run)};
}

std::string remedy_from_a_log_for_starving(const model::Run& run) {
  return findings::cpu_starved.remedy_for(run) +
         " In a container, check its CPU limit too. `gcmeter run` or `stat --log` tells these from a slow disk.";
}

/// The time between lines of the log, if that is much of the stop.
std::optional<WallTime> long_logging(const StopFacts& facts) {
  WallTime logging;
  for (const model::Stop::Pause& pause : facts.stop.pauses) logging += pause.logging.value_or(WallTime{});
  return logging.seconds() < std::max(noticeable, dominant_share * facts.stopped) ? std::nullopt
                                                                                  : std::optional{logging};
}

enum class Vote : std::uint8_t { none, yes, no };

/// The run's long stops settle what one stop cannot say.
bool far_more_stops_agree(const model::Run& run, Vote (*vote_of)(const StopFacts&)) {
  constexpr int far_more = 4;
  int yes = 0;
  int no = 0;
  for (const model::Stop& stop : run.worst_stops) {
    const Vote vote = vote_of(StopFacts{stop, run});
    if (vote == Vote::yes) ++yes;
    if (vote == Vote::no) ++no;
  }
  return yes >= far_more * std::max(no, 1);
}

/// A slow disk holds a pause up only where it writes. A lack of CPU does so anywhere, and now and then there too.
bool mostly_stands_still_in_its_work(const model::Run& run) {
  return far_more_stops_agree(run, [](const StopFacts& facts) {
    if (long_logging(facts)) return Vote::no;
    return facts.most_cpu && *facts.most_cpu < enough_cpu * facts.paused ? Vote::yes : Vote::none;
  });
}

std::optional<Verdict> waited_for_its_log(const StopFacts& facts) {
  const auto logging = long_logging(facts);
  if (!logging) return std::nullopt;
  if (!facts.wait_share && mostly_stands_still_in_its_work(facts.run)) {
    return Verdict{
        cpu_starved,
        {evidence::logging(facts, *logging), "Far more of the long stops stood still in the middle of their work."},
        remedy_from_a_log_for_starving(facts.run),
        log_io};
  }
  return Verdict{log_io, {evidence::logging(facts, *logging)}, findings::log_io.remedy_for(facts.run)};
}

/// No sample may follow a JVM's last stop, least of all where gcmeter shares its CPU limit.
bool is_mostly_throttled(const model::Run& run) {
  return far_more_stops_agree(run, [](const StopFacts& facts) {
    if (throttled(facts)) return Vote::yes;
    return waited_in_run_queue(facts) ? Vote::no : Vote::none;
  });
}

std::optional<Verdict> slow_to_reach(const StopFacts& facts) {
  if (!reach_dominates(facts)) return std::nullopt;
  if (facts.reach >= noticeable && facts.reach <= longest_starved_reach) {
    const std::vector<std::string> found{evidence::reach(facts), "Far more of the long stops lacked a CPU."};
    if ((!facts.stop.scheduling || facts.throttled >= noticeable) && is_mostly_throttled(facts.run))
      return Verdict{cpu_throttled, found, findings::cpu_throttled.remedy_for(facts.run), time_to_safepoint};
    if (!facts.wait_share && mostly_stands_still_in_its_work(facts.run))
      return Verdict{cpu_starved, found, remedy_from_a_log_for_starving(facts.run), time_to_safepoint};
  }
  return Verdict{time_to_safepoint, {evidence::reach(facts)}, findings::time_to_safepoint.remedy_for(facts.run)};
}

std::optional<Verdict> not_for_gc(const StopFacts& facts) {
  const auto& operation = facts.stop.operation;
  const std::optional<bool> is_named_other = facts.runtime.is_other_operation(operation.value_or(""));
  if (!is_named_other || facts.rest < facts.paused) return std::nullopt;
  // A log that begins with this stop may have lost the record of its pause.
  const bool pause_would_show = facts.run.pauses && facts.run.pauses->count > 0 &&
                                facts.run.pauses->bound_of_totals() != model::Bound::lower &&
                                facts.stop.start != WallTime{};
  const bool is_other = operation ? *is_named_other : facts.stop.pauses.empty() && pause_would_show;
  if (!is_other) return std::nullopt;
  return Verdict{other_operation,
                 {evidence::operation(facts)},
                 runtimes::hotspot::remedy_for_operation(runtimes::hotspot::jvm_of(facts.run), operation.value_or(""))};
}

std::optional<Verdict> outside_the_pause(const StopFacts& facts) {
  if (facts.longest_pause && (facts.rest + facts.reach <= facts.paused || facts.rest < ordinary_reach))
    return std::nullopt;
  return undecided(facts, {evidence::rest(facts), evidence::waiting(facts)});
}

bool system_time_dominates(const StopFacts& facts) {
  if (!facts.pause_cpu) return false;
  const double system = facts.pause_cpu->system.seconds();
  return system >= std::max({least_system_time, system_over_user * facts.pause_cpu->user.seconds(),
                             system_share_of_pause * facts.paused});
}

std::optional<Verdict> real_time_far_above_cpu(const StopFacts& facts) {
  if (!facts.most_cpu) return std::nullopt;
  if (system_time_dominates(facts)) {
    if (facts.wait_share < slight_wait_share && facts.wait_share) return std::nullopt;
    if (*facts.most_cpu >= enough_cpu * facts.paused) return std::nullopt;
    return Verdict{kernel_time,
                   {evidence::system_time(facts),
                    "For the rest its threads were not running: they waited for swap, a disk or a CPU."},
                   findings::kernel_time.remedy_for(facts.run),
                   cpu_starved};
  }
  // Workers that are timed as busy for far longer than the process ran were descheduled in mid-work.
  const Teamwork team = facts.teamwork.value_or(Teamwork{});
  const bool workers_off_cpu =
      team.busy().seconds() > far_over_cpu * *facts.most_cpu && had_less_cpu_than(facts, about_half_cpu) == true;
  if (*facts.most_cpu >= enough_cpu * facts.paused && !workers_off_cpu) return std::nullopt;
  if (facts.wait_share)
    return undecided(facts, {evidence::pause_cpu(facts), evidence::waiting(facts), evidence::throttling(facts)});
  if (!facts.stop.scheduling && is_mostly_throttled(facts.run)) {
    return Verdict{cpu_throttled,
                   {evidence::pause_cpu(facts),
                    "No sample covers this stop, but the others that lacked a CPU were mostly throttled."},
                   findings::cpu_throttled.remedy_for(facts.run)};
  }
  return Verdict{cpu_starved,
                 {evidence::pause_cpu(facts), workers_off_cpu ? evidence::busy_workers(team) : "",
                  evidence::starved_or_throttled()},
                 remedy_from_a_log_for_starving(facts.run)};
}

/// A worker that lacks a CPU keeps the others waiting too, so this rule comes before any about their work.
std::optional<Verdict> waits_nearby(const StopFacts& facts) {
  const model::Scheduling seen = facts.stop.scheduling.value_or(model::Scheduling{});
  const bool waited =
      (waits_stand_out(facts) || facts.wait_share >= severe_wait_share) && seen.workers <= facts.run.cpus;
  const bool was_throttled =
      facts.throttled >= share_that_matters * facts.stopped && facts.wait_share.value_or(1) >= slight_wait_share;
  if (facts.stopped < noticeable || !(waited || was_throttled)) return std::nullopt;
  if (facts.paused >= timed_precisely && had_less_cpu_than(facts, nearly_all_cpu) == false) return std::nullopt;
  return Verdict{unknown,
                 {evidence::waiting(facts), evidence::throttling(facts),
                  "The samples are too far apart to say how much of that fell in this stop."},
                 "Measure again with the CPUs to itself, and compare."};
}

/// A thread is in no run queue while a hypervisor has its CPU, or while it is frozen or waits for swap.
std::optional<Verdict> neither_ran_nor_waited(const StopFacts& facts) {
  const model::Scheduling seen = facts.stop.scheduling.value_or(model::Scheduling{});
  const Teamwork team = facts.teamwork.value_or(Teamwork{});
  if (!seen.run_queue || seen.workers < team.workers || system_time_dominates(facts)) return std::nullopt;
  const double counted = seen.cpu.seconds() + seen.run_queue->seconds();
  const double timed = team.busy().seconds();
  if (timed <= well_over_cpu * counted || timed - counted < std::max(noticeable, share_that_matters * facts.stopped))
    return std::nullopt;
  return undecided(facts, {evidence::busy_workers(team), evidence::waiting(facts),
                           "For the rest they neither ran nor waited for a CPU, as when a hypervisor takes it away."});
}

std::optional<Verdict> long_termination(const StopFacts& facts) {
  const Teamwork team = facts.teamwork.value_or(Teamwork{});
  const WorkerTime idle = team.termination.value_or(WorkerTime{});
  if (team.workers < 2 || core::ratio(idle, team.all) < least_idle_share) return std::nullopt;
  if (idle.seconds() / static_cast<double>(team.workers) < std::max(noticeable / 2, idle_share_of_pause * facts.paused))
    return std::nullopt;
  return Verdict{worker_imbalance, {evidence::termination(team)}, findings::worker_imbalance.remedy_for(facts.run)};
}

std::optional<Verdict> in_the_kernel(const StopFacts& facts) {
  if (!system_time_dominates(facts)) return std::nullopt;
  return Verdict{kernel_time, {evidence::system_time(facts)}, findings::kernel_time.remedy_for(facts.run)};
}

/// Without the workers' own times, idle workers may as well have lacked work as CPUs.
std::optional<Verdict> workers_mostly_idle(const StopFacts& facts) {
  const std::string name = facts.longest_pause->name.value_or("");
  const bool is_parallel = name.starts_with("Pause Young") || name == "GC";
  if (!is_parallel || facts.teamwork || facts.parallelism < 2 || had_less_cpu_than(facts, mostly_idle_cpu) != true ||
      facts.paused < timed_precisely)
    return std::nullopt;
  return undecided(facts, {evidence::pause_cpu(facts), evidence::idle_workers(facts)});
}

/// Signs of a lack of CPU that fall short of proof, with no samples to settle them.
std::optional<Verdict> maybe_short_of_cpu(const StopFacts& facts) {
  if (!facts.most_cpu || facts.wait_share || facts.paused < least_timed_pause) return std::nullopt;
  const Teamwork team = facts.teamwork.value_or(Teamwork{});
  const bool workers_off_cpu = team.busy().seconds() > well_over_cpu * *facts.most_cpu;
  if (*facts.most_cpu - (noticeable / 2) >= enough_cpu * facts.paused && !workers_off_cpu) return std::nullopt;
  return undecided(facts, {evidence::pause_cpu(facts), workers_off_cpu ? evidence::busy_workers(team) : "",
                           "Its threads may have lacked a CPU."});
}

std::optional<Verdict> nothing_on_cpu_use(const StopFacts& facts) {
  const bool has_detail = facts.stop.reach || !facts.longest_pause->phases.empty();
  const model::Scheduling seen = facts.stop.scheduling.value_or(model::Scheduling{});
  if (facts.most_cpu || (facts.paused < noticeable && (has_detail || facts.paused < ordinary_reach)))
    return std::nullopt;
  if (facts.stop.scheduling && seen.cpu.seconds() + noticeable >= enough_cpu * facts.paused) return std::nullopt;
  std::vector<std::string> found = evidence::longest_phases(*facts.longest_pause);
  found.push_back(facts.stop.scheduling ? evidence::waiting(facts) : "Nothing shows whether its threads had a CPU.");
  return undecided(facts, std::move(found));
}

Verdict ordinary_work(const StopFacts& facts) {
  const model::Stop::Pause& pause = *facts.longest_pause;
  std::vector<std::string> found = evidence::longest_phases(pause);
  if (found.empty()) found.push_back(evidence::whole_pause(facts));
  found.push_back(evidence::pause_cpu(facts));
  if (facts.reach > facts.paused) found.push_back(evidence::reach(facts) + " Less than 1 ms to reach it is ordinary.");
  if (facts.wait_share >= wait_share_to_mention && facts.stopped >= noticeable)
    found.push_back(evidence::waiting(facts));
  const std::vector<const model::Step*> steps = evidence::leaves_by_time(pause);
  const bool one_dominates = !steps.empty() && steps.front()->time().seconds() > dominant_share * facts.paused;
  if (facts.stop.has_failure() && facts.run.subject.runtime != model::Runtime::hotspot)
    return {gc_work, std::move(found), findings::heap_exhausted.remedy_for(facts.run)};
  return {gc_work, std::move(found),
          facts.runtime.remedy_for_work(facts.run, pause, one_dominates ? steps.front()->name : "")};
}

/// From `real_time_far_above_cpu` on, the stop has a pause.
constexpr auto stop_rules =
    std::to_array<Rule>({throttled, waited_in_run_queue, slow_to_reach, waited_for_its_log, not_for_gc,
                         outside_the_pause, real_time_far_above_cpu, waits_nearby, neither_ran_nor_waited,
                         long_termination, in_the_kernel, workers_mostly_idle, maybe_short_of_cpu, nothing_on_cpu_use});

/// A lack of CPU, or of data, is no reason to keep quiet about a stop that need not have happened.
void add_how_to_avoid(const StopFacts& facts, Verdict& verdict) {
  if (verdict.cause != unknown && verdict.cause != cpu_starved && verdict.cause != cpu_throttled) return;
  if (const auto other = facts.stop.operation && facts.rest > facts.reach ? not_for_gc(facts) : std::nullopt) {
    std::ranges::copy(other->evidence, std::back_inserter(verdict.evidence));
    verdict.remedy += ' ' + other->remedy;
  } else if (facts.stop.has_failure()) {
    verdict.remedy += ' ' + ordinary_work(facts).remedy;
  }
}

std::optional<std::string> trigger_of(const model::Stop& stop) {
  std::vector<std::string> words;
  for (const model::Stop::Pause& pause : stop.pauses) {
    for (const auto& word : {pause.trigger, pause.failure}) {
      if (word && std::ranges::count(words, *word) == 0) words.push_back(*word);
    }
  }
  return words.empty() ? std::nullopt : std::optional{fmt::format("{}", fmt::join(words, ", "))};
}

}  // namespace

void explain_stop(model::Stop& stop, const model::Run& run) {
  const StopFacts facts{stop, run};
  std::optional<Verdict> found;
  for (const Rule rule : stop_rules) {
    if (!found) found = rule(facts);
  }
  Verdict verdict = found ? std::move(*found) : ordinary_work(facts);
  add_how_to_avoid(facts, verdict);
  if (const auto stolen = stop.scheduling ? stop.scheduling->stolen : std::nullopt;
      stolen && (verdict.cause == unknown || verdict.cause == cpu_starved) &&
      stolen->seconds() >= share_that_matters * facts.stopped) {
    verdict.evidence.push_back(
        fmt::format("A hypervisor took {} from this machine's CPUs in the seconds before its end.",
                    core::duration_text(stolen->ns())));
  }
  std::erase(verdict.evidence, "");
  stop.cause = verdict.cause;
  stop.second_cause = verdict.second_cause;
  stop.trigger = trigger_of(stop);
  stop.evidence = std::move(verdict.evidence);
  stop.remedy = std::move(verdict.remedy);
}

}  // namespace gcmeter::analysis
