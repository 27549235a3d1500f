#include "analysis/diagnose/collections.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "runtimes/hotspot/triggers.hpp"

namespace gcmeter::analysis {

Count operator+(const Count& a, const Count& b) {
  return {a.count + b.count, a.paused + b.paused, std::max(a.longest, b.longest)};
}

std::int64_t all_collections(const model::Run& run) {
  std::int64_t all = 0;
  for (const auto& each : run.trends.by_motive) all += each.collections;
  return all;
}

Count all_pauses(const model::Run& run) {
  Count all;
  for (const auto& each : run.trends.by_motive) all = all + each.pauses;
  return all;
}

Count fulls_for_room(const model::Run& run) {
  return run.trends.of(model::Motive::heap).fulls + run.trends.of(model::Motive::humongous).fulls;
}

double share_of_run(const model::Run& run, WallTime time) {
  return core::ratio(time, run.wall.value_or(WallTime{})).value_or(1);
}

bool matters(const model::Run& run, const Count& pauses) {
  constexpr double least_share = 0.005;
  constexpr WallTime long_pause{std::chrono::milliseconds{500}};
  return pauses.count > 0 && (share_of_run(run, pauses.paused) >= least_share || pauses.longest >= long_pause);
}

bool are_frequent(const model::Run& run, std::int64_t collections) {
  return run.wall && static_cast<double>(collections) >= run.wall->seconds() / 10;
}

std::function<bool(const model::Stop&)> stops_for(std::function<bool(model::Motive)> is_wanted) {
  return [is_wanted = std::move(is_wanted)](const model::Stop& stop) {
    return std::ranges::any_of(stop.pauses, [&](const model::Stop::Pause& pause) {
      return is_wanted(runtimes::hotspot::motive_of(pause.trigger.value_or("")));
    });
  };
}

Found collections_for(const model::Run& run, model::Motive motive, std::string_view why) {
  const model::Trends::ByMotive& these = run.trends.of(motive);
  Found found{.cost = these.pauses.paused,
              .is_shown_by = stops_for([motive](model::Motive each) { return each == motive; })};
  found.add(std::string{"{count} of {collections} collections were "}.append(why) + '.',
            {{"count", these.collections}, {"collections", all_collections(run)}});
  if (these.pauses.count > 0) {
    found.add("Their pauses took {paused_ns}, and the longest {longest_ns}.",
              {{"paused_ns", these.pauses.paused.ns()}, {"longest_ns", these.pauses.longest.ns()}});
  }
  found.facts.emplace_back("full_collections", these.fulls.count);
  return found;
}

WallTime time_in_phases(const model::Run& run, const std::function<bool(std::string_view)>& is_wanted) {
  WallTime total;
  for (const model::Phase& phase : run.phases) {
    if (phase.kind != Kind::pause || std::ranges::find_if(phase.path, is_wanted) != phase.path.end() - 1) continue;
    total += phase.spread ? WallTime::from_ns(std::llround(std::min(
                                1e18, static_cast<double>(phase.spread->mean.ns()) * static_cast<double>(phase.count))))
                          : phase.total.value_or(WallTime{});
  }
  return total;
}

std::optional<Found> phase_that_fills_pauses(const model::Run& run,
                                             const std::function<bool(std::string_view)>& is_wanted, double least_share,
                                             std::string_view what) {
  constexpr WallTime least{std::chrono::milliseconds{100}};
  constexpr WallTime short_pause{std::chrono::milliseconds{5}};
  const WallTime time = time_in_phases(run, is_wanted);
  const Count all = all_pauses(run);
  const double share = std::min(core::ratio(time, all.paused).value_or(0), 1.0);
  if (time < least || share < least_share || time.ns() / std::max<std::int64_t>(all.count, 1) < short_pause.ns() ||
      (share_of_run(run, all.paused) < 0.05 && all.longest < least))
    return std::nullopt;
  return Found{.evidence = std::string{what} + " took {phase_ns}, {phase_share} of all {pauses} pauses.",
               .facts = {{"phase_ns", time.ns()}, {"phase_share", share}, {"pauses", all.count}},
               .cost = time,
               .is_shown_by = [is_wanted](const model::Stop& stop) {
                 return std::ranges::any_of(stop.pauses, [&](const model::Stop::Pause& pause) {
                   return std::ranges::any_of(pause.phases, [&](const model::Step& step) {
                     return is_wanted(step.name) && 4 * step.time().ns() >= stop.stopped.ns();
                   });
                 });
               }};
}

WallTime time_in_dumps(const model::Run& run) {
  return time_in_phases(run, [](std::string_view name) { return name.ends_with(" full gc)"); });
}

bool has_a_reason(const model::Run& run) {
  using namespace findings;
  const std::array reasons{&live_set_growing, &class_leak,          &metaspace_limit, &metaspace_growth,
                           &code_cache_full,  &direct_memory,       &explicit_gc,     &heap_inspection,
                           &humongous,        &premature_promotion, &heap_growth,     &full_collections,
                           &heap_exhausted,   &allocation_stalls,   &out_of_memory,   &reference_processing,
                           &root_scanning,    &long_lived_objects};
  return std::ranges::any_of(reasons, [&run](const FindingKind* kind) { return has_finding(run, *kind); });
}

}  // namespace gcmeter::analysis
