#include "analysis/diagnose/finding_kind.hpp"

namespace gcmeter::analysis::findings {
namespace {

constexpr std::int64_t fewest_in_a_streak = 3;

std::optional<Found> find_streak(model::Run& run) {
  const model::Trends::Streak& streak = run.trends.longest_streak;
  if (streak.count < fewest_in_a_streak) return std::nullopt;
  Found found{"{count} in a row paused the application for {paused_ns}",
              {{"count", streak.count}, {"paused_ns", streak.paused.ns()}},
              streak.paused};
  if (streak.start && streak.end) {
    found.facts.insert(found.facts.end(), {{"over_ns", (*streak.end - *streak.start).ns()},
                                           {"at_ns", std::max(time_in_run(run, *streak.start), WallTime{}).ns()}});
    found.evidence += " out of {over_ns}, from {at_ns} on";
  }
  found.evidence += '.';
  return found;
}

}  // namespace

constinit const FindingKind full_collections{
    .code = "full_collections",
    .title = "Full collections ran back to back",
    .found_when = "Three full collections that nobody asked for ran in a row, with gaps shorter than themselves.",
    .order = 20,
    .find = find_streak,
    .remedy = "The heap is nearly full of live data. Make it larger.",
    .remedy_on_hotspot = [](const runtimes::hotspot::Jvm& /*jvm*/) -> std::string {
      return "The heap is nearly full of live data. Raise -Xmx, or find what holds it with `jcmd PID "
             "GC.class_histogram`.";
    },
};

}  // namespace gcmeter::analysis::findings
