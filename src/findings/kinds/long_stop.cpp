#include "core/text.hpp"
#include "findings/stops.hpp"
#include "model/vocabulary.hpp"

namespace gcmeter::findings {
namespace {

std::optional<Found> find_long_stop(const Case& c) {
  const WallTime limit = long_stop_limit(c.goals);
  std::vector<const model::Stop*> unexplained;
  WallTime kept;
  WallTime explained;
  for (const model::Stop& stop : c.run.worst_stops) {
    if (stop.stopped <= limit) continue;
    const auto shows = [&stop](const Found& other) { return other.is_shown_by && other.is_shown_by(stop); };
    kept += stop.stopped;
    if (stop.findings.empty() && std::ranges::none_of(c.found, shows)) {
      unexplained.push_back(&stop);
    } else {
      explained += stop.stopped;
    }
  }
  if (unexplained.empty()) return std::nullopt;
  // The long stops that were not kept are taken to be explained as often as those that were.
  const double share = 1 - core::ratio(explained, kept).value_or(0);
  const auto all_ns = static_cast<double>(std::max(c.account.long_stops.paused, kept).ns());
  Found found{
      .cost = WallTime::from_ns(static_cast<std::int64_t>(std::min(all_ns * share, 9e18))),
      .title = "Stops took longer than " + core::duration_text(limit.ns()),
      .is_shown_by = [unexplained](const model::Stop& stop) { return std::ranges::count(unexplained, &stop) > 0; }};
  const model::Stop& longest = *add_example(c, found);
  found.remedy = longest.remedy.value_or("");
  if (const auto& rows = longest.by_work; !rows.empty() && rows.front().name != model::word_for(model::Work::unknown))
    found.title += ", the longest of them mostly in " + std::string{model::title_of<model::Work>(rows.front())};
  add_largest_rows(c, found);
  return found;
}

}  // namespace

constinit const FindingKind long_stop{
    .code = "long_stop",
    .title = "Stops took half a second or more",
    .found_when =
        "A stop that no other finding covers took more than half a second, or than the goal of `report --goal`.",
    .cause = "It may have any [cause](causes.md).",
    .usual_cure = "Run `gcmeter explain`, which gives the remedy for that stop.",
    .find = find_long_stop,
    .role = FindingKind::Role::symptom,
};

}  // namespace gcmeter::findings
