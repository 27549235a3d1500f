#include "analysis/diagnosis.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <tuple>

#include "analysis/causes.hpp"
#include "analysis/history.hpp"
#include "core/text.hpp"
#include "model/result.hpp"
#include "model/vocabulary.hpp"
#include "runtimes/remedies.hpp"
#include "runtimes/triggers.hpp"

namespace gcmeter::analysis {
namespace {

using model::Cause;
using model::Finding;
using model::Run;
using model::Stop;

constexpr WallTime worth_a_finding{std::chrono::milliseconds{50}};
constexpr WallTime worth_counting{std::chrono::milliseconds{20}};
constexpr WallTime long_by_any_cause{std::chrono::seconds{1}};
/// A shorter run is mostly start-up, and its shares say little.
constexpr WallTime settled{std::chrono::seconds{30}};
constexpr std::string_view slow_to_stop = "Threads were slow to reach a safepoint";

template <class Tag>
std::string time(Duration<Tag> duration) {
  return core::duration_text(duration.ns());
}

void add(Run& run, Finding finding) {
  if (std::ranges::count(run.findings, finding.code, &Finding::code) == 0) run.findings.push_back(std::move(finding));
}

/// One finding for those of the worst stops that match, with the longest as its example. It takes one long stop, or
/// many that make up most of the worst.
template <class Match>
std::optional<Finding> of_stops(const Run& run, Match match, bool with_evidence = true) {
  std::vector<const Stop*> stops;
  Finding finding;
  WallTime others;
  for (const Stop& stop : run.worst_stops) {
    if (match(stop)) stops.push_back(&stop);
    (match(stop) ? finding.cost : others) += stop.stopped;
  }
  if (stops.empty()) return std::nullopt;
  const Stop& longest = *stops.front();
  const bool adds_up =
      longest.stopped >= worth_counting && finding.cost >= std::max(worth_a_finding + worth_a_finding, others);
  if (longest.stopped < worth_a_finding && !adds_up) return std::nullopt;
  finding.remedy = longest.remedy.value_or("");
  finding.evidence = stops.size() == 1 ? "A stop took "
                                       : fmt::format("{} of the {} longest stops. The worst took ", stops.size(),
                                                     run.worst_stops.size());
  finding.evidence += time(longest.stopped);
  if (longest.start) finding.evidence += ", at " + time(*longest.start);
  if (longest.trigger) finding.evidence += ", after " + *longest.trigger;
  finding.evidence += with_evidence ? fmt::format(". {}", fmt::join(longest.evidence, " ")) : ".";
  return finding;
}

void find_in_stops(Run& run) {
  const auto note = [&](std::string_view code, std::string_view title, std::optional<Finding> found,
                        std::string remedy = "") {
    if (found)
      add(run, {std::string{code}, std::string{title}, found->evidence,
                remedy.empty() ? found->remedy : std::move(remedy), found->cost});
  };
  constexpr auto titles = std::to_array<std::pair<Cause, std::string_view>>({
      {Cause::time_to_safepoint, slow_to_stop},
      {Cause::cpu_throttled, "A CPU limit made stops longer"},
      {Cause::cpu_starved, "GC threads lacked a CPU"},
      {Cause::kernel_time, "Pauses spent their time in the kernel"},
      {Cause::worker_imbalance, "GC workers could not share their work"},
      {Cause::other_operation, "The application was stopped for something other than GC"},
  });
  for (const auto& row : titles)
    note(model::word_for(row.first), row.second,
         of_stops(run, [&](const Stop& stop) { return stop.cause == row.first; }));

  const auto failed = std::mem_fn(&Stop::has_failure);
  const auto asked_for = [](const Stop& stop) {
    return runtimes::is_explicit(stop.trigger.value_or("")) &&
           stop.paused() >= std::min(worth_a_finding, stop.stopped - stop.paused());
  };
  const runtimes::Jvm jvm = runtimes::jvm_of(run);
  note("heap_exhausted", "The collector ran out of room", of_stops(run, failed, false),
       runtimes::remedy_for_failure(jvm));
  note("explicit_gc", "System.gc() stopped the application", of_stops(run, asked_for, false),
       runtimes::remedy_for_explicit_gc(jvm));
  note("long_stop", "Stops took a second or more", of_stops(run, [&](const Stop& stop) {
         return stop.stopped >= long_by_any_cause && (stop.cause == Cause::gc_work || stop.cause == Cause::unknown) &&
                !failed(stop) && !asked_for(stop);
       }));
}

void find_stalls(Run& run) {
  if (!run.stalls) return;
  const model::Stalls stalls = *run.stalls;
  const auto share = core::ratio(stalls.total, run.wall.value_or(WallTime{}));
  const WallTime cost = WallTime::from_ns(stalls.total.ns());
  if (stalls.max < worth_a_finding && (cost < worth_a_finding || share < (stalls.count ? 0.01 : 0.1))) return;
  const std::string evidence =
      stalls.count
          ? fmt::format("{} stalls took {}, summed over threads, and the longest {}. No pause shows this time.",
                        *stalls.count, time(stalls.total), time(stalls.max.value_or(WallTime{})))
          : fmt::format("Pacing delayed threads for {} in all. No pause shows this time.", time(stalls.total));
  add(run, {"allocation_stalls", "Application threads waited for memory", evidence,
            runtimes::remedy_for_stalls(runtimes::jvm_of(run)), cost});
}

/// Concurrent work suffers from a lack of CPUs too, and no stop shows it.
void find_long_waits(Run& run) {
  const model::Cpu cpu = run.cpu.value_or(model::Cpu{});
  const WorkerTime waited = model::gc_run_queue(cpu).value_or(WorkerTime{});
  const CpuTime ran = cpu.gc.value_or(CpuTime{});
  const auto names_the_cause = [](const Finding& each) {
    return each.code == "cpu_throttled" || each.code == "cpu_starved";
  };
  if (waited.seconds() < 0.5 || core::ratio(waited, ran) < 2 ||
      core::ratio(waited, run.wall.value_or(WallTime{})) < 0.2 || std::ranges::any_of(run.findings, names_the_cause))
    return;
  const std::string evidence = fmt::format("They waited {} for a CPU and ran for {}.", time(waited), time(ran));
  const runtimes::Jvm jvm = runtimes::jvm_of(run);
  const model::Quota quota = run.quota.value_or(model::Quota{.throttled = WorkerTime{}});
  const std::string limit = fmt::format("{} The cgroup has a CPU limit of {:.3g}", evidence, quota.cpus);
  if (quota.throttled && core::ratio(*quota.throttled, waited) >= 0.25) {
    add(run, {"cpu_throttled", "A CPU limit held GC threads up",
              limit + ", and was throttled for " + time(*quota.throttled) + '.', runtimes::remedy_for_throttling(jvm)});
  } else {
    add(run, {"cpu_starved", "GC threads lacked a CPU", quota.throttled ? evidence : limit + ", which may be why.",
              runtimes::remedy_for_starvation(jvm)});
  }
}

/// Counters have no single stops, but one of them took at least the mean. The stop at a JVM's exit is in no log.
void find_slow_reach_in_sums(Run& run) {
  const model::Safepoints sums = run.safepoints.value_or(model::Safepoints{});
  const WallTime reach = sums.reach.value_or(WallTime{});
  if (!run.worst_stops.empty() || sums.count == 0 || reach.ns() / sums.count < 2 * worth_a_finding.ns() ||
      core::ratio(reach, sums.stopped.value_or(reach)) <= 0.5)
    return;
  add(run, {"time_to_safepoint", std::string{slow_to_stop},
            sums.count == 1 ? fmt::format("A safepoint took {} to reach.", time(reach))
                            : fmt::format("{} safepoints took {} to reach, in all.", sums.count, time(reach)),
            runtimes::remedy_for_slow_safepoint(runtimes::jvm_of(run)), reach});
}

struct Needless {
  std::string evidence;
  std::string remedy;
};

/// Where most collections have a trigger that a larger heap would not prevent.
std::optional<Needless> needless_collections(const Run& run) {
  if (run.triggers.empty()) return std::nullopt;
  const model::Trigger& commonest = run.triggers.front();
  std::int64_t others = -commonest.count;
  for (const model::Trigger& trigger : run.triggers) others += trigger.count;
  std::string remedy = runtimes::remedy_for_trigger(runtimes::jvm_of(run), commonest.name);
  if (commonest.count < 10 || commonest.count <= others || remedy.empty()) return std::nullopt;
  return Needless{
      fmt::format(" {} of {} collections were for {}.", commonest.count, commonest.count + others, commonest.name),
      std::move(remedy)};
}

void find_high_shares(Run& run) {
  const WallTime wall = run.wall.value_or(WallTime{});
  const WallTime paused = run.pauses ? run.pauses->total.value_or(WallTime{}) : WallTime{};
  const auto needless = needless_collections(run);
  const auto [trigger, remedy] =
      needless.value_or(Needless{"", "A larger heap means fewer collections, and so does allocating less."});
  const auto paused_share = core::ratio(paused, wall);
  const bool pauses_much = needless ? paused_share >= 0.1 && paused.seconds() >= 0.5
                                    : paused_share >= (wall < settled ? 0.8 : 0.2) && paused >= long_by_any_cause;
  const auto same_remedy = std::ranges::find(run.findings, remedy, &Finding::remedy);
  if (pauses_much && same_remedy != run.findings.end()) {
    same_remedy->evidence += trigger;
  } else if (pauses_much) {
    add(run,
        {"pause_share", "Pauses take much of the time",
         fmt::format("The application was paused for {}% of {}.{}", core::percent(paused_share), time(wall), trigger),
         remedy, paused});
  }
  const model::Cpu cpu = run.cpu.value_or(model::Cpu{});
  const CpuTime gc = cpu.gc.value_or(CpuTime{});
  if (const auto share = core::ratio(gc, cpu.process);
      wall >= settled && share >= 0.5 && core::ratio(gc, wall) >= 0.1) {
    add(run,
        {"gc_cpu_share", "Most CPU time goes to garbage collection",
         fmt::format("GC used {}, {}% of the process's CPU time.{}", time(gc), core::percent(share), trigger), remedy});
  }
}

void find_out_of_memory(Run& run) {
  if (!run.out_of_memory) return;
  const model::OutOfMemory failure = *run.out_of_memory;
  const std::string when = failure.at ? " at " + time(*failure.at) : "";
  const std::array evidence{
      fmt::format(
          "The JVM logged that an allocation failed{}. It threw OutOfMemoryError, which the program may have caught.",
          when),
      fmt::format("The collector's last resort made no room{}. The JVM then throws OutOfMemoryError, which the program "
                  "may have caught.",
                  when),
      fmt::format("Collections made no room{}. The JVM may have thrown OutOfMemoryError, or had just enough. "
                  "-XX:+ExitOnOutOfMemoryError would tell.",
                  when)};
  add(run, {"out_of_memory",
            fmt::format("The program {} out of {}", failure.is_sure() ? "ran" : "may have run",
                        failure.area == model::MemoryArea::heap ? "memory" : "Metaspace"),
            evidence.at(static_cast<std::size_t>(failure.evidence)), runtimes::remedy_for_out_of_memory(failure.area)});
}

void rank(std::vector<Finding>& findings, const Run& run) {
  const bool ran_out = run.out_of_memory && run.out_of_memory->is_sure();
  // A leak has cost nothing yet, and explains the others.
  std::ranges::stable_sort(findings, std::greater{}, [ran_out](const Finding& each) {
    return std::tuple{each.code == "live_set_growing", ran_out && each.code == "out_of_memory", each.cost};
  });
}

}  // namespace

void diagnose(Run& run) {
  join_activity(run);
  for (Stop& stop : run.worst_stops) {
    if (!stop.cause) explain_stop(stop, run);
  }
  if (run.cycle) {
    for (Stop& stop : run.cycle->stops) explain_stop(stop, run);
  }
  find_out_of_memory(run);
  find_in_stops(run);
  find_slow_reach_in_sums(run);
  find_stalls(run);
  find_long_waits(run);
  find_high_shares(run);
  rank(run.findings, run);
}

void gather_findings(model::Profile& profile) {
  std::vector<Finding> all;
  for (std::size_t i = 0; i < profile.runs.size(); ++i) {
    const Run& run = profile.runs[i];
    if (run.may_repeat && !run.out_of_memory) continue;
    const std::string which =
        run.subject.pid ? fmt::format("In process {}: ", *run.subject.pid) : fmt::format("In run {}: ", i + 1);
    for (const Finding& finding : run.findings) all.emplace_back(finding).evidence.insert(0, which);
  }
  rank(all, profile.total);
  profile.total.findings.clear();
  for (Finding& finding : all) add(profile.total, std::move(finding));
}

}  // namespace gcmeter::analysis
