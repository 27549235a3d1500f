// The sums over several runs that a list of fields cannot state alone.
#include <algorithm>
#include <cmath>

#include "core/groups.hpp"
#include "model/merge.hpp"
#include "model/profile.hpp"

namespace gcmeter::model {
namespace {

/// Figures that lean opposite ways have no meaningful sum.
std::optional<Bound> combine(std::optional<Bound> a, std::optional<Bound> b) {
  if (a == Bound::exact) return b;
  if (b == Bound::exact || a == b) return a;
  return std::nullopt;
}

bool knows_longest(const Pauses& pauses) {
  return (pauses.max || pauses.count == 0) && pauses.bound != Bound::lower;
}

/// Pauses that are known only by their number count as taking no time, which makes each quantile a lower bound.
std::optional<core::Distribution> distribution_of(const Pauses& pauses) {
  if (pauses.distribution || pauses.max || !pauses.count) return pauses.distribution;
  core::Distribution zeros;
  zeros.add_zeros(*pauses.count);
  return zeros;
}

std::int64_t weighted_mean(std::int64_t a, std::int64_t weight_a, std::int64_t b, std::int64_t weight_b) {
  const double share =
      static_cast<double>(weight_b) / std::max(1.0, static_cast<double>(weight_a) + static_cast<double>(weight_b));
  return a + std::llround(static_cast<double>(b - a) * share);
}

}  // namespace

std::tuple<bool, bool, std::ptrdiff_t, std::string_view> CpuGroup::rank() const {
  using namespace core::groups;
  const bool is_last_of_its_kind = is_remainder(name) || (gc && name == vm);
  return {!gc, is_last_of_its_kind, std::ranges::find(standard, name, &Standard::name) - standard.begin(), name};
}

void Cpu::add(const Cpu& part) {
  add_fields(*this, part);
  bound = combine(bound, part.bound);
  if (!bound) gc.reset();
}

void Pauses::add(const Pauses& part) {
  const Pauses before = *this;
  add_fields(*this, part);
  distribution = max ? distribution_of(before) : std::nullopt;
  if (const auto more = distribution_of(part); distribution && more) {
    distribution->add(*more);
    take_quantiles();
  } else {
    distribution.reset();
  }
  // Only a count can be too high, so a total stays a lower bound where the two lean opposite ways.
  const auto of_totals = combine(before.bound_of_totals(), part.bound_of_totals());
  if (!of_totals) count.reset();
  const bool lacks_longest = max && !(knows_longest(before) && knows_longest(part));
  bound = lacks_longest ? Bound::lower : of_totals.value_or(Bound::lower);
  if (of_totals != bound) totals_bound = of_totals;
}

void Stalls::add(const Stalls& part) {
  const bool has_longest = (max || count == 0) && (part.max || part.count == 0);
  add_fields(*this, part);
  if (!has_longest) max.reset();
}

void Safepoints::add(const Safepoints& part) {
  const auto lacks_longest = [](const Safepoints& each) { return each.count > 0 && !each.max_stopped; };
  const bool either_lacks_longest = lacks_longest(*this) || lacks_longest(part);
  const bool totals_are_exact = bound_of_totals() == Bound::exact && part.bound_of_totals() == Bound::exact;
  add_fields(*this, part);
  if (max_stopped && either_lacks_longest) bound = Bound::lower;
  if (bound && totals_are_exact) totals_bound = Bound::exact;
}

void CycleKind::add(const CycleKind& part) {
  add_fields(*this, part);
  objects = HeapPoint::plus(objects, part.objects);
}

void Heap::add(const Heap& part) {
  after_mean = weighted_mean(after_mean, collections, part.after_mean, part.collections);
  add_fields(*this, part);
}

void Phase::add(const Phase& part) {
  if (spread && part.spread) {
    for (const auto member : {&WorkerSpread::min, &WorkerSpread::mean, &WorkerSpread::max}) {
      WallTime& time = (*spread).*member;
      time = WallTime::from_ns(weighted_mean(time.ns(), count, ((*part.spread).*member).ns(), part.count));
    }
  }
  add_fields(*this, part);
}

void add_phases(std::vector<Phase>& total, const std::vector<Phase>& part, std::size_t least_depth) {
  std::size_t next = 0;
  for (const Phase& phase : part) {
    if (phase.path.size() < least_depth) continue;
    const auto is_same = [&](const Phase& known) {
      return known.spread.has_value() == phase.spread.has_value() && known.path == phase.path;
    };
    // Runs mostly have their phases in the same order.
    if (next >= total.size() || !is_same(total[next]))
      next = static_cast<std::size_t>(std::ranges::find_if(total, is_same) - total.begin());
    next == total.size() ? insert_in_tree_order(total, 0, phase) : total[next].add(phase);
    ++next;
  }
}

void Run::add(const Run& part) {
  add_fields(*this, part);
  add_phases(phases, part.phases);
}

}  // namespace gcmeter::model
