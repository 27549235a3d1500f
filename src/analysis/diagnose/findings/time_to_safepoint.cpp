#include "analysis/diagnose/finding_kind.hpp"

namespace gcmeter::analysis::findings {
namespace {

constexpr WallTime least_mean_reach{std::chrono::milliseconds{100}};
constexpr double least_share_of_stops = 0.5;

/// Counters have no single stops, but one of them took at least the mean. The stop at a JVM's exit is in no log.
std::optional<Found> slow_reach_in_sums(const model::Run& run) {
  const model::Safepoints sums = run.safepoints.value_or(model::Safepoints{});
  const WallTime reach = sums.reach.value_or(WallTime{});
  if (sums.count == 0 || reach.ns() / sums.count < least_mean_reach.ns() ||
      core::ratio(reach, sums.stopped.value_or(reach)) <= least_share_of_stops)
    return std::nullopt;
  return Found{sums.count == 1 ? "A safepoint took {reach_ns} to reach."
                               : "{count} safepoints took {reach_ns} to reach, in all.",
               {{"count", sums.count}, {"reach_ns", reach.ns()}},
               reach};
}

/// That of the longest wait whose method is known, or else of the longest.
std::optional<model::LateThread> best_known_late_thread(const model::Run& run) {
  std::optional<model::LateThread> best;
  for (const model::Stop& stop : run.worst_stops) {
    auto late = stop.late_thread;
    if (!late || stop.cause != model::Cause::time_to_safepoint) continue;
    if (late->method) return late;
    if (!best) best = late;
  }
  return best;
}

std::optional<Found> find_slow_reach(model::Run& run) {
  auto found =
      run.worst_stops.empty() ? slow_reach_in_sums(run) : among_stops_caused_by(run, model::Cause::time_to_safepoint);
  if (const auto late = best_known_late_thread(run); found && late) {
    found->add("The last thread to stop was \"{late_thread}\".", {{"late_thread", late->name}});
    if (late->method) found->add("It was in {late_method}.", {{"late_method", *late->method}});
  }
  const hotspot::Jvm jvm = hotspot::jvm_of(run);
  if (!found || run.subject.runtime != model::Runtime::hotspot ||
      (!jvm.is_legacy() && !jvm.traits().lacks_polls_in_loops))
    return found;
  if (hotspot::given_switch(run, "UseCountedLoopSafepoints") == true) {
    found->remedy = time_to_safepoint.remedy_on_hotspot({.has_named_a_late_thread = jvm.has_named_a_late_thread});
    return found;
  }
  found->options = {"-XX:+UseCountedLoopSafepoints"};
  if (!jvm.is_legacy()) found->options.emplace_back("-XX:LoopStripMiningIter=1000");
  found->remedy = time_to_safepoint.remedy_for(run) + " The checks make such loops a little slower.";
  return found;
}

std::string remedy_for_slow_reach(const runtimes::hotspot::Jvm& jvm) {
  const std::string find =
      jvm.has_named_a_late_thread ? "" : " -XX:+SafepointTimeout -XX:SafepointTimeoutDelay=50 names the late threads.";
  if (jvm.is_legacy())
    return "Compiled counted loops do not check for safepoints: add -XX:+UseCountedLoopSafepoints." + find;
  if (jvm.traits().lacks_polls_in_loops) {
    return "With this collector, compiled counted loops do not check for safepoints: add -XX:+UseCountedLoopSafepoints "
           "-XX:LoopStripMiningIter=1000." +
           find;
  }
  return "Look for copies or allocations of huge arrays, page faults in mapped files, and threads without a CPU." +
         find;
}

}  // namespace

constinit const FindingKind time_to_safepoint{
    .code = "time_to_safepoint",
    .title = "Threads were slow to reach a safepoint",
    .found_when =
        "The [cause](causes.md) of long stops is the time to reach their safepoints. One such stop took 50 ms. Or such "
        "stops took 100 ms in all, one of them 20 ms, and they make up most of the longest stops. With counters alone, "
        "the mean safepoint took 100 ms to reach.",
    .order = 130,
    .find = find_slow_reach,
    .remedy = "Find the thread that is slow to stop, and have it check for a stop more often.",
    .remedy_on_hotspot = remedy_for_slow_reach,
    .needs = FindingKind::Needs::safepoints,
};

}  // namespace gcmeter::analysis::findings
