#include <algorithm>

#include "analysis/diagnose/finding_kind.hpp"

namespace gcmeter::analysis::findings {
namespace {

struct PauseLimit {
  double share;
  WallTime paused;
};
constexpr PauseLimit if_needless{0.1, WallTime{std::chrono::milliseconds{500}}};
constexpr PauseLimit if_settled{0.2, WallTime{std::chrono::seconds{1}}};
constexpr PauseLimit if_starting{0.8, WallTime{std::chrono::seconds{1}}};

std::optional<Found> find_pause_share(model::Run& run) {
  const WallTime wall = run.wall.value_or(WallTime{});
  const WallTime paused = run.pauses ? run.pauses->total.value_or(WallTime{}) : WallTime{};
  const double share = core::ratio(paused, wall).value_or(0);
  const std::optional<Found> needless = needless_collections(run);
  const PauseLimit by_age = wall < settled_run ? if_starting : if_settled;
  const PauseLimit limit = needless ? if_needless : by_age;
  if (share < limit.share || paused < limit.paused) return std::nullopt;

  Found found = needless.value_or(Found{.remedy = std::string{pause_share.remedy}});
  if (const auto same = std::ranges::find(run.findings, found.remedy, &model::Finding::remedy);
      same != run.findings.end()) {
    const std::string addition = model::sentence(found.evidence, found.facts);
    if (!same->evidence.ends_with(addition)) same->evidence += addition;
    return std::nullopt;
  }
  found.evidence.insert(0, "The application was paused for {paused_share} of {wall_ns}.");
  found.facts.insert(found.facts.begin(), {{"paused_share", share}, {"wall_ns", wall.ns()}});
  found.cost = paused;
  return found;
}

}  // namespace

constinit const FindingKind pause_share{
    .code = "pause_share",
    .title = "Pauses take much of the time",
    .found_when =
        "Pauses took 1 s in all, and 20% of a run of 30 s or 80% of a shorter one. Half a second and 10% are enough "
        "where most collections, and at least ten, had one avoidable trigger, such as humongous allocations. It is "
        "left out where another finding has the same remedy.",
    .order = 140,
    .find = find_pause_share,
    .remedy = "A larger heap means fewer collections, and so does allocating less.",
};

}  // namespace gcmeter::analysis::findings
