#include "analysis/diagnose/collections.hpp"
#include "analysis/diagnose/finding_kind.hpp"
#include "analysis/diagnose/sizing.hpp"

namespace gcmeter::analysis::findings {
namespace {

constexpr double share_if_starting = 0.8;
constexpr WallTime least_paused{std::chrono::seconds{1}};

std::optional<Found> find_pause_share(model::Run& run) {
  const WallTime wall = run.wall.value_or(WallTime{});
  const WallTime paused = run.pauses ? run.pauses->total.value_or(WallTime{}) : WallTime{};
  const double share = core::ratio(paused, wall).value_or(0);
  if (share < (wall < settled_run ? share_if_starting : model::notable_pause_share) || paused < least_paused ||
      has_a_reason(run))
    return std::nullopt;
  Found found{"The application was paused for {paused_share} of {wall_ns}.",
              {{"paused_share", share}, {"wall_ns", wall.ns()}},
              paused};
  if (run.findings.empty()) advise_fewer_collections(run, found);
  return found;
}

}  // namespace

constinit const FindingKind pause_share{
    .code = "pause_share",
    .title = "Pauses take much of the time",
    .found_when =
        "Pauses took 1 s in all, and 20% of a run of 30 s or 80% of a shorter one. It is left out where another "
        "finding has the reason.",
    .order = 205,
    .find = find_pause_share,
    .remedy = "A larger heap means fewer collections, and so does allocating less.",
    .weight = [](const model::Run&) { return FindingKind::Weight::symptom; },
    .culprit = FindingKind::Culprit::allocator,
    .needs = FindingKind::Needs::length,
};

}  // namespace gcmeter::analysis::findings
