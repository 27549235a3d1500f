#include "findings/collections.hpp"
#include "findings/stops.hpp"

namespace gcmeter::findings {
namespace {

/// Two a second over a settled run. A short job with fewer pauses than this has mostly been loading its data.
constexpr std::int64_t many_pauses = 60;

/// The partial pauses' time that no other finding explains, and how much of that comes with each pause, as waiting
/// does.
struct Unexplained {
  WallTime time;
  WallTime with_each;
};

Unexplained unexplained_pauses(const Case& c) {
  WallTime by_others;
  WallTime with_each;
  for (const Found& other : c.found) {
    if (other.kind == &allocation_stalls) continue;
    (other.kind->comes_with_each_pause ? with_each : by_others) += other.cost + other.beyond_cure;
  }
  // The other findings are taken to explain all other stops first.
  const WallTime time = std::clamp(c.stopped() - by_others, WallTime{}, partial_pauses(c).paused);
  return {time, std::min(with_each, time)};
}

WallTime times(WallTime time, double factor) {
  return WallTime::from_ns(static_cast<std::int64_t>(static_cast<double>(time.ns()) * factor));
}

std::optional<Found> for_an_eden_held_down(const Case& c, Unexplained pauses) {
  // People trade some time for short pauses on purpose. Nobody means to pay this much, or to pause this often.
  const bool is_excessive =
      c.share_of_run(pauses.time) >= notable_stopped_share ||
      static_cast<double>(partial_pauses(c).count) >= 5 * c.run.wall.value_or(WallTime{}).seconds();
  if (!is_excessive || c.share_when_settled(pauses.time) < notable_fault_share) return std::nullopt;
  // Eden can have half of the room, and a pause costs much the same whatever has died in it.
  const double remaining = 2 * static_cast<double>(usual_eden(c)) / static_cast<double>(usual_room(c));
  Found found{.cost = times(pauses.time, 1 - remaining)};
  found.add("The heap had {room_bytes} free, which eden was not given.", {{"room_bytes", usual_room(c)}});
  return found;
}

std::optional<Found> for_a_small_heap(const Case& c, Unexplained pauses) {
  const std::int64_t count = partial_pauses(c).count;
  const WallTime wall = c.run.wall.value_or(WallTime{});
  // What the host does to a few pauses would be the same with fewer of them.
  const WallTime own = static_cast<double>(count) >= wall.seconds() ? pauses.time : pauses.time - pauses.with_each;
  // A start makes many pauses too, but it does not crowd the heap.
  const bool is_telling = is_crowded(c) == true && c.share_when_settled(own) >= notable_fault_share;
  const auto share = [&](WallTime time) { return is_telling ? c.share_of_run(time) : c.share_when_settled(time); };
  if (share(c.stopped()) < notable_stopped_share || (wall < model::settled_run && count < many_pauses) ||
      (own < times(c.stopped(), 0.75) && share(own) < notable_stopped_share))
    return std::nullopt;
  // What is promoted has to be copied however rare collections are.
  const model::Trends::YoungFlow& flow = c.trends.young;
  const double promoted = std::max(flow.promoted, 0.0);
  const double for_good = flow.survived > 0 ? promoted / (promoted + flow.survived) : 0.5;
  const WallTime avoidable = pauses.with_each + times(pauses.time - pauses.with_each, 1 - for_good);
  Found found{.cost = times(avoidable, 1 - (1 / static_cast<double>(growth_of_eden(c)))),
              .title = "The heap leaves the young generation too little room",
              .remedy = "A larger heap means fewer collections, and so does allocating less."};
  if (for_good > 0.5) {
    found.add("They promoted {promoted_share} of all that was allocated, which is more than the survivor space kept.",
              {{"promoted_share", promoted_share(c)}});
  }
  add_largest_rows(c, found);
  return found;
}

std::optional<Found> find_young_too_small(const Case& c) {
  const Count all = partial_pauses(c);
  const Unexplained pauses = unexplained_pauses(c);
  // Where most objects survive, a larger eden would only copy the same bytes in longer pauses.
  if (c.trends.young.collections == 0 || model::traits_of(c.run.subject.collector).is_concurrent || !c.run.wall ||
      promoted_share(c) > 0.5 || pauses.time - pauses.with_each < times(all.paused - pauses.with_each, 0.5))
    return std::nullopt;
  std::optional<Found> found = is_eden_held_down(c) ? for_an_eden_held_down(c, pauses) : for_a_small_heap(c, pauses);
  if (!found) return found;
  found->beyond_cure = pauses.time - found->cost;
  found->evidence.insert(0, "{count} pauses took {paused_ns}, and a collection came after every {eden_bytes}. ");
  if (found->evidence.ends_with(' ')) found->evidence.pop_back();
  found->facts.insert(found->facts.end(),
                      {{"count", all.count}, {"paused_ns", all.paused.ns()}, {"eden_bytes", usual_eden(c)}});
  found->is_shown_by = [](const model::Stop& stop) {
    return stops_for(model::is_for_room)(stop) && !ran_out_of_room(stop);
  };
  return found;
}

}  // namespace

constinit const FindingKind young_too_small{
    .code = "young_too_small",
    .title = "The young generation is too small, so pauses are frequent",
    .found_when =
        "Eden has a sixth of the free room or less, and its pauses come every two seconds and cost 300 ms. They take "
        "5% "
        "of the run, or 1% at five a second. Or eden has all the room that there is, and its pauses are most of a "
        "stopped time of 5%. That must be 1.5 s, unless half of the heap is alive. Either way, most objects die young, "
        "and no other finding explains those pauses.",
    .cause = "`-Xmn`, a low pause goal or a small heap holds eden down.",
    .usual_cure = "Lift that limit.",
    .find = find_young_too_small,
    .remedy = "Make the young generation larger. The heap has room for that.",
    .role = FindingKind::Role::symptom,
    .culprit = FindingKind::Culprit::allocator,
};

}  // namespace gcmeter::findings
