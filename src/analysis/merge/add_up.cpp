#include "analysis/merge/add_up.hpp"

#include <algorithm>

#include "analysis/diagnose/diagnose.hpp"
#include "analysis/merge/add_detail.hpp"
#include "model/merge.hpp"
#include "model/sums.hpp"
#include "runtimes/thread_groups.hpp"

namespace gcmeter::analysis {
namespace {

using model::Bound;

/// Figures that lean opposite ways have no meaningful sum.
std::optional<Bound> combine(std::optional<Bound> a, std::optional<Bound> b) {
  if (a == Bound::exact) return b;
  if (b == Bound::exact || a == b) return a;
  return std::nullopt;
}

bool knows_longest(const model::Pauses& pauses) {
  return (pauses.max || pauses.count == 0) && pauses.bound != Bound::lower;
}

std::optional<model::Cpu> add(model::Cpu total, const model::Cpu& part) {
  add_fields(total, part);
  total.bound = combine(total.bound, part.bound);
  if (!total.bound) total.gc.reset();
  for (const model::CpuGroup& group : part.groups) runtimes::add_group(total.groups, group);
  return total;
}

/// Pauses that are known only by their number count as taking no time, which makes each quantile a lower bound.
std::optional<core::Distribution> distribution_of(const model::Pauses& pauses) {
  if (pauses.distribution || pauses.max || !pauses.count) return pauses.distribution;
  core::Distribution zeros;
  zeros.add_zeros(*pauses.count);
  return zeros;
}

model::Pauses add(const model::Pauses& total, const model::Pauses& part) {
  model::Pauses both = total;
  add_fields(both, part);
  both.distribution = both.max ? distribution_of(total) : std::nullopt;
  if (const auto more = distribution_of(part); both.distribution && more) {
    both.distribution->add(*more);
    both.take_quantiles();
  } else {
    both.distribution.reset();
  }
  // Only a count can be too high, so a total stays a lower bound where the two lean opposite ways.
  const auto totals_bound = combine(total.bound_of_totals(), part.bound_of_totals());
  if (!totals_bound) both.count.reset();
  const bool lacks_longest = both.max && !(knows_longest(total) && knows_longest(part));
  both.bound = lacks_longest ? Bound::lower : totals_bound.value_or(Bound::lower);
  if (totals_bound != both.bound) both.totals_bound = totals_bound;
  return both;
}

std::optional<model::Pauses> add(const std::optional<model::Pauses>& total, const std::optional<model::Pauses>& part) {
  if (!total && !part) return std::nullopt;
  const model::Pauses unknown{.count = 0, .total = WallTime{}, .bound = Bound::lower};
  return add(total.value_or(unknown), part.value_or(unknown));
}

std::optional<model::Stalls> add(const model::Stalls& total, const model::Stalls& part) {
  const bool has_longest = (total.max || total.count == 0) && (part.max || part.count == 0);
  model::Stalls both = total;
  add_fields(both, part);
  if (!has_longest) both.max.reset();
  return both;
}

std::optional<model::Safepoints> add(const model::Safepoints& total, const model::Safepoints& part) {
  model::Safepoints both = total;
  add_fields(both, part);
  const auto lacks_longest = [](const model::Safepoints& each) { return each.count > 0 && !each.max_stopped; };
  if (both.max_stopped && (lacks_longest(total) || lacks_longest(part))) both.bound = Bound::lower;
  if (both.bound && total.bound_of_totals() == Bound::exact && part.bound_of_totals() == Bound::exact)
    both.totals_bound = Bound::exact;
  return both;
}

template <class T>
void add_known(std::optional<T>& total, const std::optional<T>& part) {
  total = total && part ? add(*total, *part) : std::nullopt;
}

void add(model::Run& total, const model::Run& part) {
  add_fields(total, part);
  add_known(total.cpu, part.cpu);
  total.pauses = add(total.pauses, part.pauses);
  add_known(total.safepoints, part.safepoints);
  add_known(total.stalls, part.stalls);
  add_detail(total, part);
  total.out_of_memory = stronger(total.out_of_memory, part.out_of_memory);
}

/// If the run is another after all, the sums lack it.
void leave_out(model::Run& total, const model::Run& part) {
  append_new(total.sources, part.sources);
  total.cpu.reset();
  total.pauses = add(total.pauses, std::nullopt);
  if (total.safepoints)
    total.safepoints = add(*total.safepoints, {.stopped = WallTime{}, .reach = WallTime{}, .bound = Bound::lower});
  if (total.stalls) total.stalls->bound = Bound::lower;
  total.out_of_memory = stronger(total.out_of_memory, part.out_of_memory);
  append_new(total.warnings, part.warnings);
}

}  // namespace

model::Profile add_up(std::vector<model::Run> runs) {
  model::Profile profile{.runs = std::move(runs)};
  if (profile.runs.empty()) return profile;
  for (model::Run& run : profile.runs) diagnose(run);
  const model::Run& first = std::ranges::min_element(profile.runs, {}, &model::Run::may_repeat)[0];
  profile.total = first;
  profile.total.timeline.reset();
  for (const model::Run& run : profile.runs) {
    if (&run != &first && !run.may_repeat) add(profile.total, run);
  }
  for (const model::Run& run : profile.runs) {
    if (&run != &first && run.may_repeat) leave_out(profile.total, run);
  }
  if (profile.runs.size() > 1) {
    gather_worst_stops(profile);
    gather_findings(profile);
    if (profile.total.out_of_memory) profile.total.out_of_memory->at.reset();
  }
  return profile;
}

}  // namespace gcmeter::analysis
