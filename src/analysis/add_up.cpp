#include "analysis/add_up.hpp"

#include <algorithm>

#include "analysis/add_detail.hpp"
#include "analysis/diagnosis.hpp"
#include "analysis/exhaustion.hpp"
#include "analysis/sums.hpp"
#include "analysis/thread_groups.hpp"

namespace gcmeter::analysis {
namespace {

using model::Bound;

template <class T>
void keep_if_same(std::optional<T>& total, const std::optional<T>& part) {
  if (total != part) total.reset();
}

/// Figures that lean opposite ways have no meaningful sum.
std::optional<Bound> combine(std::optional<Bound> a, std::optional<Bound> b) {
  if (a == Bound::exact) return b;
  if (b == Bound::exact || a == b) return a;
  return std::nullopt;
}

bool knows_longest(const model::Pauses& pauses) {
  return (pauses.max || pauses.count == 0) && pauses.bound != Bound::lower;
}

void add(model::Subject& total, const model::Subject& part) {
  keep_if_same(total.runtime, part.runtime);
  keep_if_same(total.version, part.version);
  keep_if_same(total.collector, part.collector);
  keep_if_same(total.generational, part.generational);
  keep_if_same(total.pid, part.pid);
  keep_if_same(total.name, part.name);
  keep_if_same(total.options, part.options);
  keep_if_same(total.arguments, part.arguments);
}

std::optional<model::Cpu> add(model::Cpu total, const model::Cpu& part) {
  total.process += part.process;
  total.bound = combine(total.bound, part.bound);
  total.gc = total.bound ? sum(total.gc, part.gc) : std::nullopt;
  for (const model::CpuGroup& group : part.groups) add_group(total.groups, group);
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
  model::Pauses both;
  const auto longest = std::max(total.max, part.max);
  auto times = distribution_of(total);
  if (const auto more = distribution_of(part); times && more && longest) {
    times->add(*more);
    both = model::Pauses::of(*times, Bound::exact);
  }
  // Only a count can be too high, so a total stays a lower bound where the two lean opposite ways.
  const auto totals_bound = combine(total.bound_of_totals(), part.bound_of_totals());
  both.count = totals_bound ? sum(total.count, part.count) : std::nullopt;
  both.total = sum(total.total, part.total);
  both.max = longest;
  const bool lacks_longest = longest && !(knows_longest(total) && knows_longest(part));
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
  return model::Stalls{sum(total.count, part.count), total.total + part.total,
                       has_longest ? std::max(total.max, part.max) : std::nullopt, std::max(total.bound, part.bound)};
}

std::optional<model::Safepoints> add(const model::Safepoints& total, const model::Safepoints& part) {
  model::Safepoints both{total.count + part.count, sum(total.stopped, part.stopped), sum(total.reach, part.reach),
                         std::max(total.max_stopped, part.max_stopped), std::max(total.max_reach, part.max_reach)};
  const auto lacks_longest = [](const model::Safepoints& each) { return each.count > 0 && !each.max_stopped; };
  if (total.bound || part.bound || (both.max_stopped && (lacks_longest(total) || lacks_longest(part))))
    both.bound = Bound::lower;
  if (both.bound && total.bound_of_totals() == Bound::exact && part.bound_of_totals() == Bound::exact)
    both.totals_bound = Bound::exact;
  return both;
}

template <class T>
void add_known(std::optional<T>& total, const std::optional<T>& part) {
  total = total && part ? add(*total, *part) : std::nullopt;
}

void add(model::Run& total, const model::Run& part) {
  add(total.subject, part.subject);
  append_new(total.sources, part.sources);
  total.start_time = std::min(total.start_time, part.start_time);
  total.wall = sum(total.wall, part.wall);
  keep_if_same(total.cpus, part.cpus);
  total.peak_rss_bytes = largest(total.peak_rss_bytes, part.peak_rss_bytes);
  add_known(total.cpu, part.cpu);
  total.pauses = add(total.pauses, part.pauses);
  add_known(total.safepoints, part.safepoints);
  add_known(total.stalls, part.stalls);
  add_detail(total, part);
  total.out_of_memory = stronger(total.out_of_memory, part.out_of_memory);
  append_new(total.warnings, part.warnings);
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
    profile.total.quota.reset();
    if (profile.total.out_of_memory) profile.total.out_of_memory->at.reset();
  }
  return profile;
}

}  // namespace gcmeter::analysis
