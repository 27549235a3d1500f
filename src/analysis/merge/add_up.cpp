#include "analysis/merge/add_up.hpp"

#include <algorithm>

#include "model/sums.hpp"

namespace gcmeter::analysis {
namespace {

/// For a run that may repeat another. If it does not, the sums lack it, so they become lower bounds.
void leave_out(model::Run& total, const model::Run& part) {
  using model::Bound;
  append_new(total.sources, part.sources);
  total.cpu.reset();
  if (total.pauses) total.pauses->add(model::Pauses::unseen());
  if (total.safepoints) total.safepoints->add({.stopped = WallTime{}, .reach = WallTime{}, .bound = Bound::lower});
  if (total.stalls) total.stalls->bound = Bound::lower;
  total.out_of_memory = stronger(total.out_of_memory, part.out_of_memory);
  append_new(total.warnings, part.warnings);
}

}  // namespace

model::Profile add_up(std::vector<model::Run> runs) {
  model::Profile profile{.runs = std::move(runs)};
  if (profile.runs.empty()) return profile;
  const model::Run& first = std::ranges::min_element(profile.runs, {}, &model::Run::may_repeat)[0];
  profile.total = first;
  profile.total.timeline.reset();
  for (const model::Run& run : profile.runs) {
    if (&run != &first && !run.may_repeat) profile.total.add(run);
  }
  for (const model::Run& run : profile.runs) {
    if (&run != &first && run.may_repeat) leave_out(profile.total, run);
  }
  if (profile.runs.size() > 1) {
    gather_worst_stops(profile);
    if (profile.total.out_of_memory) profile.total.out_of_memory->at.reset();
  }
  return profile;
}

void gather_worst_stops(model::Profile& profile) {
  std::vector<model::Stop>& worst = profile.total.worst_stops;
  const auto origin = profile.total.start_time;
  worst.clear();
  WallTime earlier_runs;
  for (const model::Run& run : profile.runs) {
    if (run.may_repeat) continue;
    // Without dates, runs are laid end to end.
    const WallTime offset =
        origin && run.start_time ? std::max(WallTime{*run.start_time - *origin}, WallTime{}) : earlier_runs;
    for (model::Stop stop : run.worst_stops) {
      stop.start = sum(stop.start, std::optional{offset});
      if (profile.runs.size() > 1) stop.run = &run - profile.runs.data();
      worst.push_back(std::move(stop));
    }
    std::ranges::stable_sort(worst, std::greater{}, &model::Stop::stopped);
    worst.resize(std::min(worst.size(), model::worst_stops_kept));
    earlier_runs += run.wall.value_or(WallTime{});
  }
}

}  // namespace gcmeter::analysis
