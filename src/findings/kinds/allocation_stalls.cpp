#include "findings/finding_kind.hpp"

namespace gcmeter::findings {
namespace {

/// Pacing is by design, and spread thinly over the threads.
constexpr double least_paced_share = 0.1;
constexpr WallTime least_paced{std::chrono::milliseconds{500}};

std::optional<Found> find_stalls(const Case& c) {
  const model::Stalls stalls = c.run.stalls.value_or(model::Stalls{});
  const WallTime total = WallTime::from_ns(stalls.total.ns());
  Found found{.cost = stalls.covered.value_or(std::min(total, c.run.wall.value_or(total)))};
  if (!stalls.count) {
    if (total < least_paced || c.share_of_run(total) < least_paced_share) return std::nullopt;
    // A log has only the sum over threads. As many of them as there are CPUs could have run at once.
    found.cost = std::min(WallTime::from_ns(total.ns() / c.run.cpus.value_or(1)), found.cost);
    found.add("Pacing delayed threads for {total_ns} in all. No pause shows this time.", {{"total_ns", total.ns()}});
    return found;
  }
  const WallTime longest = stalls.max.value_or(WallTime{});
  const double goal_ns = c.goal_for("stall_max").value_or(static_cast<double>(c.stop_goal().ns()));
  if (!c.is_costly(found.cost) && static_cast<double>(longest.ns()) <= goal_ns) return std::nullopt;
  found.add(
      "{count} stalls took {total_ns}, summed over threads, and the longest {longest_ns}. No pause shows this time.",
      {{"count", *stalls.count}, {"total_ns", total.ns()}, {"longest_ns", longest.ns()}});
  return found;
}

}  // namespace

constinit const FindingKind allocation_stalls{
    .code = "allocation_stalls",
    .title = "Application threads waited for memory",
    .found_when =
        "The time in which any thread was stalled matters. Shenandoah's pacing must take 500 ms and 10% of the run.",
    .cause = "A concurrent collector frees memory more slowly than the application allocates it.",
    .usual_cure = "Give it a larger heap, or have it start earlier.",
    .find = find_stalls,
    .remedy = "Start collections earlier, or make the heap larger.",
    .culprit = FindingKind::Culprit::allocator,
    .needs = FindingKind::Needs::stalls,
};

}  // namespace gcmeter::findings
