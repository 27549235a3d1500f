#include "analysis/diagnose/finding_kind.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "runtimes/runtime.hpp"

namespace gcmeter::analysis {
namespace {

constexpr WallTime worth_counting{std::chrono::milliseconds{20}};
// GC threads lacked a CPU if they waited for this long, this many times as long as they ran, and this share of the run.
constexpr WorkerTime least_wait{std::chrono::milliseconds{500}};
constexpr double least_wait_for_each_run = 2;
constexpr double least_wait_share = 0.2;
/// Of the wait, for a CPU limit to be its reason.
constexpr double least_throttled_share = 0.25;

const model::Stop& longest_that(const model::Run& run, const std::function<bool(const model::Stop&)>& match) {
  return *std::ranges::find_if(run.worst_stops, match);
}

}  // namespace

std::string FindingKind::remedy_for(const model::Run& run) const {
  const bool is_hotspot = run.subject.runtime == model::Runtime::hotspot;
  return is_hotspot && remedy_on_hotspot ? remedy_on_hotspot(runtimes::hotspot::jvm_of(run)) : std::string{remedy};
}

std::optional<Found> among_stops(const model::Run& run, const std::function<bool(const model::Stop&)>& match) {
  const std::int64_t count = std::ranges::count_if(run.worst_stops, match);
  if (count == 0) return std::nullopt;
  Found found{.is_shown_by = match};
  WallTime others;
  for (const model::Stop& stop : run.worst_stops) (match(stop) ? found.cost : others) += stop.stopped;
  const model::Stop& longest = longest_that(run, match);
  const bool adds_up =
      longest.stopped >= worth_counting && found.cost >= std::max(worth_a_finding + worth_a_finding, others);
  if (longest.stopped < worth_a_finding && !adds_up) return std::nullopt;

  found.facts = {{"stops", count}, {"stops_kept", std::ssize(run.worst_stops)}, {"longest_ns", longest.stopped.ns()}};
  found.evidence = count == 1 ? "A stop took {longest_ns}"
                              : "{stops} of the {stops_kept} longest stops. The worst took {longest_ns}";
  if (longest.at) {
    found.facts.emplace_back("at_ns", longest.at->ns());
    found.evidence += ", at {at_ns}";
  }
  if (longest.trigger) {
    found.facts.emplace_back("trigger", *longest.trigger);
    found.evidence += ", after {trigger}";
  }
  found.evidence += '.';
  return found;
}

std::optional<Found> among_explained_stops(const model::Run& run,
                                           const std::function<bool(const model::Stop&)>& match) {
  std::optional<Found> found = among_stops(run, match);
  if (!found) return std::nullopt;
  const model::Stop& longest = longest_that(run, match);
  found->facts.emplace_back("evidence", fmt::format("{}", fmt::join(longest.evidence, " ")));
  found->evidence += " {evidence}";
  found->remedy = longest.remedy.value_or("");
  return found;
}

std::optional<Found> among_stops_caused_by(const model::Run& run, model::Cause cause) {
  return among_explained_stops(run, [cause](const model::Stop& stop) { return stop.cause == cause; });
}

bool has_finding(const model::Run& run, const FindingKind& kind) {
  return std::ranges::count(run.findings, kind.code, &model::Finding::code) > 0;
}

bool was_asked_for(const model::Run& run, const model::Stop& stop) {
  return runtimes::runtime_of(run.subject).is_explicit(stop.trigger.value_or("")) &&
         stop.paused() >= std::min(worth_a_finding, stop.stopped - stop.paused());
}

std::optional<LongWaits> long_waits_for_a_cpu(const model::Run& run) {
  const model::Cpu cpu = run.cpu.value_or(model::Cpu{});
  const WorkerTime waited = model::gc_run_queue(cpu).value_or(WorkerTime{});
  const CpuTime ran = cpu.gc.value_or(CpuTime{});
  if (waited < least_wait || core::ratio(waited, ran) < least_wait_for_each_run ||
      core::ratio(waited, run.wall.value_or(WallTime{})) < least_wait_share)
    return std::nullopt;
  // Single stops name the cause better.
  if (among_stops_caused_by(run, model::Cause::cpu_throttled) || among_stops_caused_by(run, model::Cause::cpu_starved))
    return std::nullopt;

  LongWaits waits{
      {"They waited {waited_ns} for a CPU and ran for {ran_ns}.", {{"waited_ns", waited.ns()}, {"ran_ns", ran.ns()}}}};
  if (!run.quota) return waits;
  const std::optional<WorkerTime> throttled = run.quota->throttled;
  waits.is_from_a_limit = throttled && core::ratio(*throttled, waited) >= least_throttled_share;
  if (throttled && !waits.is_from_a_limit) return waits;
  waits.found.facts.emplace_back("limit_cpus", run.quota->cpus);
  if (throttled) waits.found.facts.emplace_back("throttled_ns", throttled->ns());
  waits.found.evidence += " The cgroup has a CPU limit of {limit_cpus}";
  waits.found.evidence += throttled ? ", and was throttled for {throttled_ns}." : ", which may be why.";
  return waits;
}

}  // namespace gcmeter::analysis
