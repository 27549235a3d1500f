#include "analysis/diagnose/finding_kind.hpp"
#include "analysis/diagnose/sizing.hpp"

namespace gcmeter::analysis::findings {
namespace {

constexpr double least_stalled_share = 0.01;
/// Pacing is by design, and spread thinly.
constexpr double least_paced_share = 0.1;
constexpr WallTime least_paced{std::chrono::milliseconds{500}};

std::optional<Found> find_stalls(model::Run& run) {
  if (!run.stalls) return std::nullopt;
  const model::Stalls stalls = *run.stalls;
  const auto share = core::ratio(stalls.total, run.wall.value_or(WallTime{}));
  const WallTime cost = WallTime::from_ns(stalls.total.ns());
  if (stalls.max < worth_a_finding && (cost < (stalls.count ? worth_a_finding : least_paced) ||
                                       share < (stalls.count ? least_stalled_share : least_paced_share)))
    return std::nullopt;
  Found found{.cost = std::min(cost, run.wall.value_or(cost))};
  if (stalls.count) {
    found.add(
        "{count} stalls took {total_ns}, summed over threads, and the longest {longest_ns}. No pause shows this time.",
        {{"count", *stalls.count}, {"total_ns", cost.ns()}, {"longest_ns", stalls.max.value_or(WallTime{}).ns()}});
  } else {
    found.add("Pacing delayed threads for {total_ns} in all. No pause shows this time.", {{"total_ns", cost.ns()}});
  }
  advise_room_for_cycles(run, found);
  if (!found.options.empty()) found.remedy += " Or " + earlier_cycles(hotspot::jvm_of(run)) + '.';
  return found;
}

}  // namespace

constinit const FindingKind allocation_stalls{
    .code = "allocation_stalls",
    .title = "Application threads waited for memory",
    .found_when =
        "One stall took 50 ms. Or all of them took 50 ms and 1% of the wall time, or 500 ms and 10% for Shenandoah's "
        "pacing.",
    .order = 125,
    .find = find_stalls,
    .remedy = "Start collections earlier, or make the heap larger.",
    .remedy_on_hotspot = [](const runtimes::hotspot::Jvm& jvm) -> std::string {
      return "The application allocates faster than memory is freed. Raise -Xmx, or " + earlier_cycles(jvm) + '.';
    },
    .culprit = FindingKind::Culprit::allocator,
    .needs = FindingKind::Needs::stalls,
};

}  // namespace gcmeter::analysis::findings
