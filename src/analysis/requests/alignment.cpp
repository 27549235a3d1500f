#include "analysis/requests/alignment.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/events/stop_track.hpp"

namespace gcmeter::analysis::requests {
namespace {

using model::Period;
using State = Alignment::State;

constexpr std::int64_t rounding = 1'000'000;
/// How often a stop is taken to lie in a hole when the clocks are aligned.
constexpr double usual_fit = 0.9;
/// Evidence is the logarithm of how much likelier the fits are with aligned clocks than by chance.
constexpr double enough_evidence = 4;
constexpr double least_fitting_time = 0.75;
constexpr std::size_t most_witnesses = 2000;
constexpr std::size_t most_fits = 200'000;

/// A stop that chance would seldom put into a hole.
struct Witness {
  std::int64_t length = 0;
  Period among_requests{};     ///< The offsets at which there are requests around it.
  std::vector<Period> fits{};  ///< Those at which it lies in a hole.
  double chance = 0;

  double for_a_fit() const { return std::log(usual_fit / chance); }
  double for_a_miss() const { return std::log((1 - usual_fit) / (1 - chance)); }
};

/// Answers that were on their way may still arrive just after a stop has begun, and stamps are rounded.
Period core_of(Period stop) {
  return {stop.from + rounding + std::min(stop.length() / 10, 4 * rounding), stop.to - rounding};
}

Period overlap(Period a, Period b) {
  return {std::max(a.from, b.from), std::min(a.to, b.to)};
}

bool holds(Period period, std::int64_t time) {
  return period.from <= time && time < period.to;
}

/// The longest stops, as many as can be afforded.
std::vector<Witness> witnesses_among(std::vector<Period> stops, const Holes& all, Period span, Period searched) {
  const std::vector<Hole> holes = all.sorted();
  std::ranges::sort(stops, std::greater{}, &Period::length);
  std::vector<Witness> witnesses;
  std::size_t fits = 0;
  for (const Period& stop : stops) {
    const Period core = core_of(stop);
    if (core.length() <= all.complete_from() || witnesses.size() == most_witnesses || fits > most_fits) break;
    Witness witness{stop.length(), overlap({core.to - span.to, core.from - span.from}, searched)};
    if (witness.among_requests.length() <= 0) continue;
    double room = rounding;
    for (auto hole = holes.begin(); hole != holes.end() && hole->room >= core.length(); ++hole) {
      const Period offsets{core.to - hole->within.to, core.from - hole->within.from + 1};
      room += static_cast<double>(offsets.length());
      if (const Period fit = overlap(offsets, witness.among_requests); fit.length() > 0) witness.fits.push_back(fit);
    }
    // Holes overlap each other where they are requests, and this allows for that.
    witness.chance = -std::expm1(-room / static_cast<double>(span.length()));
    if (witness.chance > 0.5) break;
    witness.fits = united(std::move(witness.fits));
    fits += witness.fits.size();
    witnesses.push_back(std::move(witness));
  }
  return witnesses;
}

/// What the witnesses say of one offset.
struct Testimony {
  double evidence = 0;
  double most_evidence = 0;  ///< If all had fitted.
  std::int64_t time = 0;
  std::int64_t fitting_time = 0;

  bool is_mostly_for_it() const {
    return static_cast<double>(fitting_time) >= least_fitting_time * static_cast<double>(time);
  }
};

Testimony testimony_on(std::span<const Witness> witnesses, std::int64_t offset) {
  Testimony testimony;
  for (const Witness& each : witnesses) {
    if (!holds(each.among_requests, offset)) continue;
    const bool fits = std::ranges::any_of(each.fits, [offset](Period fit) { return holds(fit, offset); });
    testimony.evidence += fits ? each.for_a_fit() : each.for_a_miss();
    testimony.most_evidence += each.for_a_fit();
    testimony.time += each.length;
    testimony.fitting_time += fits ? each.length : 0;
  }
  return testimony;
}

/// The offsets that have the most evidence.
Period best_offsets(std::span<const Witness> witnesses) {
  std::vector<std::pair<std::int64_t, double>> changes;
  const auto add = [&changes](Period offsets, double evidence) {
    changes.insert(changes.end(), {{offsets.from, evidence}, {offsets.to, -evidence}});
  };
  for (const Witness& each : witnesses) {
    add(each.among_requests, each.for_a_miss());
    for (const Period fit : each.fits) add(fit, each.for_a_fit() - each.for_a_miss());
  }
  std::ranges::sort(changes);
  Period best;
  double most = 0;
  double evidence = 0;
  for (std::size_t i = 0; i + 1 < changes.size(); ++i) {
    evidence += changes[i].second;
    if (changes[i].first == changes[i + 1].first || evidence <= most) continue;
    most = evidence;
    best = {changes[i].first, changes[i + 1].first};
  }
  return best;
}

Alignment align_by(std::span<const Period> stops, const Holes& holes, Period span, bool have_dates) {
  if (stops.empty() || holes.empty()) return {};
  const Period searched = have_dates ? Period{-farthest_offset, farthest_offset}
                                     : Period{stops.front().from - span.to, stops.back().to - span.from};
  const std::vector<Witness> witnesses = witnesses_among({stops.begin(), stops.end()}, holes, span, searched);
  const Testimony on_none = have_dates ? testimony_on(witnesses, 0) : Testimony{};
  const Period best = best_offsets(witnesses);
  const Testimony on_best = testimony_on(witnesses, best.from);
  // Among many offsets, one fits by chance.
  const double by_searching =
      std::log(static_cast<double>(searched.length()) / static_cast<double>(std::max(best.length(), rounding)));
  const bool none_fits = on_none.evidence >= enough_evidence && on_none.is_mostly_for_it();
  const double to_beat = none_fits ? on_none.evidence : enough_evidence;
  if (best.length() > 0 && on_best.is_mostly_for_it() && on_best.evidence - by_searching > to_beat)
    return {State::aligned, best.from + (best.length() / 2), best.length() / 2};
  if (none_fits) return {State::aligned};
  return {on_none.most_evidence >= 2 * enough_evidence && on_none.evidence < 0 ? State::contradicted
                                                                               : State::unchecked};
}

}  // namespace

Alignment align(const Traces& traces, const model::StopTrack& track, bool have_dates) {
  const Alignment by_pauses = align_by(track.pauses, traces.gaps, traces.span, have_dates);
  if (by_pauses.state == State::aligned) return by_pauses;
  const Alignment by_stops = align_by(track.stops, traces.gaps, traces.span, have_dates);
  if (by_stops.state == State::aligned) return by_stops;
  // Gaps are the sharper sign, but a proxy that serves others too has none, and a stall leaves none.
  std::vector<Period> waits = track.pauses;
  waits.insert(waits.end(), track.stalls.begin(), track.stalls.end());
  std::ranges::sort(waits, {}, &Period::from);
  // The request that set a collection off need not be in the file, and the next one comes a little later.
  for (Period& wait : waits) wait.from += wait.length() / 5;
  return std::max(by_pauses, align_by(waits, traces.slow_requests, traces.span, have_dates),
                  [](const Alignment& a, const Alignment& b) { return a.state < b.state; });
}

}  // namespace gcmeter::analysis::requests
