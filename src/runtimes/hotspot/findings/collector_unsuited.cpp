#include "findings/stops.hpp"
#include "model/sums.hpp"
#include "model/vocabulary.hpp"
#include "runtimes/hotspot/sizing.hpp"

namespace gcmeter::runtimes::hotspot {
namespace {

/// The stop without what the host or a late thread added to it.
WallTime work_in(const model::Stop& stop) {
  WallTime work = stop.stopped;
  for (const model::CostRow& row : stop.by_work) {
    for (const model::Work other : {model::Work::reaching, model::Work::waiting, model::Work::kernel,
                                    model::Work::roots, model::Work::references, model::Work::strings}) {
      if (row.name == model::word_for(other)) work = work - row.time;
    }
  }
  return work;
}

/// G1 copies where these collectors compact in place, so it needs more free room. False if it cannot be given that.
bool make_room_for_g1(const Case& c, Found& found) {
  const std::int64_t wanted = usual_live(c).value_or(0) / 2 * 5;
  if (wanted <= heap_size(c)) return true;
  advise_larger_heap(c, wanted, found);
  found.remedy =
      "For a service, use G1, which marks beside the application and compacts a little at a time. A larger heap alone "
      "would make these pauses rarer and no shorter, but G1 needs more free room. " +
      found.remedy;
  return !found.options.empty();
}

std::optional<Found> find_collector_unsuited(const Case& c) {
  const Jvm jvm = jvm_of(c.run);
  const bool has_own_goal = c.goal_for("pause_max") || c.goal_for("stop_max");
  // Nobody waits for a job's single pauses, and these collectors do the least work in all.
  if ((jvm.collector != model::Collector::serial && jvm.collector != model::Collector::parallel) ||
      (c.is_job && !has_own_goal) || c.run.out_of_memory || 2 * usual_live(c).value_or(0) > heap_size(c) ||
      has_small_old_generation(c))
    return std::nullopt;
  Found found{.is_shown_by = [goal = c.stop_goal()](const model::Stop& stop) {
    return stops_for(model::is_for_room)(stop) && work_in(stop) > goal;
  }};
  Count long_ones;
  for (const model::Stop& stop : c.run.worst_stops) {
    if (is_beyond_any_work(c, stop)) return std::nullopt;
    if (found.is_shown_by(stop)) long_ones.add(stop.stopped);
  }
  // One such pause may be part of the start, unless it is long by any standard.
  if (long_ones.count < 2 && long_ones.longest <= long_stop_limit(c.goals)) return std::nullopt;
  const Count fulls = fulls_for_room(c);
  const Count young = partial_pauses(c);
  const WallTime over_the_goal = young.paused - WallTime::from_ns(c.stop_goal().ns() * young.count);
  found.cost = std::max(long_ones.paused, fulls.paused + std::max(over_the_goal, WallTime{}));
  found.add("{collector} stops the application for all of its work, and that took longer than {goal_ns}.",
            {{"collector", std::string{jvm.traits().title}}, {"goal_ns", c.stop_goal().ns()}});
  if (fulls.count > 0) {
    found.add("{full_collections} of its collections were full, and took {full_ns}.",
              {{"full_collections", fulls.count}, {"full_ns", fulls.paused.ns()}});
  }
  add_example(c, found);
  if (!make_room_for_g1(c, found)) return std::nullopt;
  append_new(found.options, to_g1(c));
  return found;
}

}  // namespace

constinit const FindingKind collector_unsuited{
    .code = "collector_unsuited",
    .title = "The collector stops the application for long, by design",
    .found_when =
        "Under Serial or Parallel, the ordinary work of two pauses took longer than the goal, or that of one took half "
        "a second. At most half of the heap is alive, and the program is not known to be a job.",
    .cause = "These collectors do all their work in pauses.",
    .usual_cure = "Use G1, ZGC or Shenandoah.",
    .find = find_collector_unsuited,
    .remedy =
        "For a service, use G1, which marks beside the application and compacts a little at a time. It takes more CPU, "
        "and more memory beside the heap. A larger heap would make these pauses rarer and no shorter. A batch job is "
        "best left as it is, and `--goal pause_max=TIME` says what it can bear.",
    .replaces = {&full_collections},
};

}  // namespace gcmeter::runtimes::hotspot
