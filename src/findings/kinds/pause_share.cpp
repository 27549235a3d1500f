#include "findings/stops.hpp"

namespace gcmeter::findings {
namespace {

/// A run that has not settled has to be all but stopped for its share to mean anything.
constexpr double share_if_starting = 0.8;
constexpr WallTime least_stopped{std::chrono::seconds{1}};

std::optional<Found> find_pause_share(const Case& c) {
  // An excerpt of one long pause is stopped all the time.
  const WallTime longest = c.run.worst_stops.empty() ? WallTime{} : c.run.worst_stops.front().stopped;
  if (!c.run.wall || c.stopped() - longest < least_stopped) return std::nullopt;
  const double limit = c.run.wall < model::settled_run ? share_if_starting : notable_stopped_share;
  WallTime unexplained = c.stopped();
  const auto take_out = [&](std::string_view code, WallTime time) {
    // Stalls are no part of the stopped time.
    if (code != allocation_stalls.code) unexplained = unexplained - time;
  };
  for (const Found& other : c.found) take_out(other.kind->code, other.cost + other.beyond_cure);
  for (const model::Finding& saved : c.run.diagnosis.findings) take_out(saved.code, saved.cost);
  const bool is_explained = c.share_of_run(unexplained) < limit && unexplained.ns() <= c.stopped().ns() / 3 * 2;
  if (c.share_of_run(c.stopped()) < limit || is_explained) return std::nullopt;

  Found found{"The application was stopped for {paused_share} of {wall_ns}.",
              {{"paused_share", c.share_of_run(c.stopped())}, {"wall_ns", c.run.wall->ns()}},
              unexplained};
  add_largest_rows(c, found);
  found.is_shown_by = [](const model::Stop& /*stop*/) { return true; };
  if (longest > WallTime{}) found.add("The longest stop took {longest_ns}.", {{"longest_ns", longest.ns()}});
  return found;
}

}  // namespace

constinit const FindingKind pause_share{
    .code = "pause_share",
    .title = "Pauses take much of the time",
    .found_when =
        "A run of 30 s was stopped for 5% of its time, or a shorter one for 80% and a second. It is left out where the "
        "other findings explain a third of that, and leave less than this share.",
    .cause = "No rule knows the reason, so the finding names the largest rows of the account.",
    .usual_cure = "Make the heap larger, or allocate less.",
    .find = find_pause_share,
    .remedy = "A larger heap means fewer collections, and so does allocating less.",
    .role = FindingKind::Role::symptom,
    .culprit = FindingKind::Culprit::allocator,
    .needs = FindingKind::Needs::length,
};

}  // namespace gcmeter::findings
