#include "analysis/tune/search.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "analysis/tune/standing.hpp"
#include "model/sizes.hpp"
#include "model/sums.hpp"

namespace gcmeter::analysis {
namespace {

using model::mebibyte;
using Stage = model::TuneTrial::Stage;
using Outcome = model::Tuning::Outcome;

/// A run that takes this many times the usual is thrashing.
constexpr double thrashing = 3;
constexpr double bisection_precision = 1.07;
constexpr std::int64_t smallest_heap = 4 * mebibyte;
constexpr double least_headroom = 1.2;
constexpr int rungs_to_double = 3;
constexpr std::size_t runs_as_given = 3;
constexpr std::size_t most_runs_in_a_race = 3;
constexpr std::size_t most_in_a_race = 3;
constexpr std::size_t fewest_pairs = 3;
constexpr std::size_t usual_pairs = 6;
constexpr std::size_t most_pairs = 16;
constexpr int most_confirmations = 4;
/// A trial must allocate this share of what the command does as given.
constexpr double least_work = 0.9;
/// Another collector may need far fewer bytes for the same objects, as G1 does after ZGC.
constexpr double least_work_on_another_collector = 0.5;

WallTime from_ns(double ns) {
  return WallTime::from_ns(std::llround(std::min(ns, 1e18)));
}

/// The time that each run takes to start, warm up and stop a server.
double unmeasured_part(WallTime first_wall, const model::Tuning& tuning) {
  const auto measured = tuning.trials.empty() ? std::nullopt : model::value_in(tuning.trials.back().sample, "wall");
  return measured ? std::max(static_cast<double>(first_wall.ns()) - *measured, 0.0) : 0;
}

class Search {
 public:
  Search(const SearchSpace& space, WallTime first_wall, Laboratory& laboratory, model::Tuning& tuning)
      : space_{space},
        first_wall_{first_wall},
        unmeasured_{unmeasured_part(first_wall, tuning)},
        laboratory_{laboratory},
        tuning_{tuning},
        judge_{tuning.request, given_} {}

  void run() {
    while (given_.samples.size() < runs_as_given && try_once(given_, Stage::as_given, left())) {
    }
    find_smallest_heap();
    build_ladder();
    for (int attempt = 0; attempt < most_confirmations && !has_ended_; ++attempt) {
      while (Contender* next = can_search() ? next_to_try() : nullptr)
        try_once(*next, Stage::search, from_ns((1.6 * std::max(judge_.allowed_wall(), usual())) + 2e8));
      Contender* best = leader();
      if (!best || !fits(2 * fewest_pairs) || confirm(*best)) break;
    }
    conclude();
  }

 private:
  using Place = std::pair<std::size_t, int>;  ///< A family, and a rung of the ladder of heaps.

  double usual() const {
    return given_.samples.empty() ? static_cast<double>(first_wall_.ns()) : given_.typical("wall") + unmeasured_;
  }
  WallTime left() const { return tuning_.request.budget - laboratory_.elapsed(); }
  bool fits(std::size_t runs) const {
    return !has_ended_ && from_ns(1.1 * usual() * static_cast<double>(runs)) < left();
  }
  /// Time is kept back for the confirmation.
  bool can_search() const {
    const auto runs_in_all = static_cast<std::size_t>(static_cast<double>(tuning_.request.budget.ns()) / usual());
    return fits((2 * std::clamp(runs_in_all / 6, fewest_pairs, usual_pairs)) + 2);
  }

  bool try_once(Contender& contender, Stage stage, WallTime timeout) {
    model::TuneTrial trial{stage, contender.candidate};
    const WallTime rest = left();
    const bool is_cut_short = rest <= timeout;
    has_ended_ = has_ended_ || rest <= WallTime{} || !laboratory_.run(trial, std::min(timeout, rest));
    // A run that the budget ended says nothing of its candidate.
    has_ended_ |= trial.failure && is_cut_short && left() < from_ns(usual() / 2);
    if (has_ended_) return false;
    if (!trial.failure) check_work(trial);
    // Under a load that runs for a fixed time, no timeout shows it.
    if (!trial.failure && stage == Stage::smallest_heap && judge_.slowdown(trial.sample) > thrashing)
      trial.failure = "far too slow";
    if (!trial.failure && !leave_out_as_noise(contender, trial)) contender.samples.push_back(trial.sample);
    contender.has_failed |= trial.failure.has_value();
    contender.is_out |= contender.has_failed;
    if (trial.failure && trial.candidate.heap == 0) {
      tuning_.failure_as_given = trial.failure;
      has_ended_ = true;
    }
    tuning_.trials.push_back(std::move(trial));
    return !contender.has_failed;
  }

  /// Fails a trial that did clearly less than the command does as given. Its times would look good, though its load
  /// only ran for a fixed time, or its JVM died where a script hid that.
  void check_work(model::TuneTrial& trial) {
    if (!trial.work) return;
    if (trial.candidate.heap == 0) {
      given_work_ = std::min(given_work_.value_or(INT64_MAX), trial.work->least_bytes);
      return;
    }
    const auto is_below = [&, most = static_cast<double>(trial.work->most_bytes)](double share) {
      return most < share * static_cast<double>(given_work_.value_or(0));
    };
    const bool is_like_for_like = trial.candidate.family.starts_with(space_.own.name);
    work_varies_ |= is_like_for_like && is_below(least_work);
    const double needed = work_varies_ ? least_work : least_work_on_another_collector;
    // The smallest heap need only get along, however slowly.
    if (is_below(trial.stage == Stage::smallest_heap ? 1 / thrashing : needed)) trial.failure = "did less work";
  }

  /// One very slow confirming run would decide their mean, so the first is left out. A second one counts.
  bool leave_out_as_noise(Contender& contender, const model::TuneTrial& trial) {
    if (trial.stage != Stage::confirmation || contender.had_slow_run || judge_.breaks_a_goal(trial.sample) ||
        model::value_in(trial.sample, "wall") <= longest_usual_run())
      return false;
    append_new(tuning_.notes, {"A confirming run took over three times the usual, and is left out as noise."});
    return contender.had_slow_run = true;
  }

  double longest_usual_run() const { return thrashing * std::max(judge_.allowed_wall(), usual()); }

  void find_smallest_heap() {
    const auto even = [](double bytes) { return std::llround(bytes / (2 * mebibyte)) * 2 * mebibyte; };
    std::int64_t low = std::max(space_.live.value_or(0) / 2, smallest_heap - (2 * mebibyte));
    std::int64_t high = std::max(std::min(space_.used_heap, space_.largest_heap), smallest_heap);
    bool has_run_in_high = false;
    std::int64_t guess = even(1.3 * static_cast<double>(space_.live.value_or(0)));
    while (can_search()) {
      const std::int64_t middle = even(std::sqrt(static_cast<double>(low) * static_cast<double>(high)));
      std::int64_t heap = guess > low && guess < high ? guess : middle;
      guess = 0;
      if (heap <= low || heap >= high || static_cast<double>(high) <= bisection_precision * static_cast<double>(low)) {
        if (has_run_in_high) break;
        heap = even(static_cast<double>(high));
      }
      Contender probe{{space_.own.name, heap, space_.own.options(heap)}};
      if (try_once(probe, Stage::smallest_heap, from_ns(thrashing * usual()))) {
        high = heap;
        has_run_in_high = true;
        tuning_.min_heap = heap;
        continue;
      }
      low = heap;
      if (!has_run_in_high && low + (2 * mebibyte) >= high) high = std::min(2 * high, space_.largest_heap);
      if (low + (2 * mebibyte) >= high && !has_run_in_high) return;
    }
    if (tuning_.min_heap && static_cast<double>(high) > 1.2 * static_cast<double>(low + (2 * mebibyte)))
      tuning_.notes.emplace_back(
          "The budget cut the search for the smallest heap short, so that may be smaller still.");
  }

  void build_ladder() {
    const std::int64_t least = tuning_.min_heap.value_or(std::min(space_.used_heap, space_.largest_heap));
    const std::int64_t most =
        std::min(space_.largest_heap, std::max({32 * least, 4 * space_.used_heap, 1024 * mebibyte}));
    for (int rung = 0;; ++rung) {
      const double size = least_headroom * static_cast<double>(std::max(least, smallest_heap)) *
                          std::exp2(rung / double{rungs_to_double});
      const std::int64_t heap =
          std::min<std::int64_t>(model::rounded_up(std::llround(size)), most - (most % (2 * mebibyte)));
      if (static_cast<double>(heap) < least_headroom * static_cast<double>(least)) return;
      if (ladder_.empty() || heap > ladder_.back()) ladder_.push_back(heap);
      if (size >= static_cast<double>(most)) return;
    }
  }

  Contender& at(Place place) {
    const SearchSpace::Family& family = space_.families[place.first];
    const std::int64_t heap = ladder_[static_cast<std::size_t>(place.second)];
    return tried_.try_emplace(place, Contender{{family.name, heap, family.options(heap)}}).first->second;
  }

  /// Of one family, or of all.
  std::optional<Place> best_place(std::optional<std::size_t> family, bool with_those_out) const {
    std::optional<Place> best;
    for (const auto& [place, each] : tried_) {
      if (place.first != family.value_or(place.first) || (each.is_out && !with_those_out)) continue;
      if (!best || judge_.standing(each).beats(judge_.standing(tried_.at(*best)))) best = place;
    }
    return best;
  }

  Contender* leader() {
    const auto place = best_place(std::nullopt, false);
    return place && !at(*place).samples.empty() ? &at(*place) : nullptr;
  }

  int clamped(int rung) const { return std::clamp(rung, 0, static_cast<int>(ladder_.size()) - 1); }

  /// With memory to minimise, only a heap below the leader's is worth a run, and above any that fell short.
  std::optional<int> rung_below(std::size_t family, int leading) const {
    int too_small = -1;
    for (const auto& [place, each] : tried_) {
      if (place.first != family || (!each.is_out && judge_.standing(each).is_feasible())) continue;
      // A collector that misses a goal in a larger heap has one try just below the leader.
      if (place.second < leading) too_small = std::max(too_small, place.second);
    }
    const auto own = best_place(family, false);
    const bool leads = own && own->second <= leading && judge_.standing(tried_.at(*own)).is_feasible();
    const int rung = leads ? (too_small + leading) / 2 : leading - 1;
    return rung > too_small && rung >= 0 && rung < leading && !tried_.contains({family, rung}) ? std::optional{rung}
                                                                                               : std::nullopt;
  }

  /// The next heap for a family: it climbs from its best one for as long as that pays, or might.
  std::optional<int> next_rung(std::size_t family) const {
    const auto lead = best_place(std::nullopt, false);
    const Standing leading = lead ? judge_.standing(tried_.at(*lead)) : judge_.standing({});
    if (tuning_.request.aim == model::Aim::memory && lead && leading.is_feasible())
      return rung_below(family, lead->second);
    const auto best = best_place(family, true);
    if (!best && space_.predicted && space_.families[family].name == space_.own.name)
      return clamped(static_cast<int>(std::ranges::lower_bound(ladder_, *space_.predicted) - ladder_.begin()));
    if (!best) return clamped((space_.families[family].needs_room ? 3 : 2) * rungs_to_double);
    const auto count = std::ranges::count_if(tried_, [family](const auto& each) { return each.first.first == family; });
    const Standing own = judge_.standing(tried_.at(*best));
    const double behind = own.is_feasible() && leading.is_feasible() ? own.cost / leading.cost
                                                                     : own.excess / std::max(leading.excess, 1.0);
    const bool might_lead = behind <= (count == 1 ? 1.35 : 1 + judge_.noise()) &&
                            (own.is_feasible() || own.cost < leading.cost || !leading.is_feasible());
    if (!might_lead && (count > 1 || leading.is_feasible())) return std::nullopt;
    for (const int step : {rungs_to_double, -rungs_to_double}) {
      if (const int rung = clamped(best->second + step); !tried_.contains({family, rung})) return rung;
    }
    return std::nullopt;
  }

  /// One of the few that luck may have put behind the leader, or the leader itself.
  Contender* next_in_race() {
    Contender* best = leader();
    if (!best) return nullptr;
    std::vector<Contender*> close;
    for (auto& [place, each] : tried_) {
      const double luck =
          judge_.noise() / std::sqrt(static_cast<double>(std::max<std::size_t>(each.samples.size(), 1)));
      if (&each == best || (!each.is_out && judge_.standing(each, luck).beats(judge_.standing(*best))))
        close.push_back(&each);
    }
    // A smaller heap always costs less memory, so what is open is whether it is fast enough.
    const auto doubt = tuning_.request.aim == model::Aim::memory ? &Standing::excess : &Standing::cost;
    std::ranges::stable_sort(
        close, {}, [&](const Contender* each) { return std::pair{each != best, judge_.standing(*each).*doubt}; });
    close.resize(std::min(close.size(), most_in_a_race));
    Contender* next = *std::ranges::min_element(close, {}, [](const Contender* each) { return each->samples.size(); });
    return next->samples.size() < (close.size() > 1 ? most_runs_in_a_race : 2) ? next : nullptr;
  }

  Contender* next_to_try() {
    if (ladder_.empty()) return nullptr;
    // Each family has its first run before any has a second, unless the leader is still coming down.
    const auto lead = best_place(std::nullopt, false);
    std::vector<std::size_t> families(space_.families.size());
    for (std::size_t i = 0; i < families.size(); ++i) families[i] = i;
    std::ranges::stable_sort(families, {}, [&](std::size_t family) {
      const bool leads = lead && lead->first == family;
      return std::pair{tuning_.request.aim == model::Aim::memory ? !leads : best_place(family, true).has_value(),
                       !leads};
    });
    for (const std::size_t family : families) {
      if (const auto rung = next_rung(family)) return &at({family, *rung});
    }
    return next_in_race();
  }

  /// Whether more runs might show that goals hold, which no run has broken yet.
  bool is_undecided(const model::Measured& result) const {
    return !result.missed.empty() && std::ranges::all_of(tuning_.request.goals, [&](const model::Budget& goal) {
      const auto figure = std::ranges::find(result.figures, goal.metric, &model::Measured::Figure::metric);
      return figure != result.figures.end() && !breaks(figure->worst, goal);
    });
  }

  bool needs_another_pair(const Contender& fresh, const Contender& given, bool had_hope) {
    const std::size_t counted = std::min(fresh.samples.size(), given.samples.size());
    const model::Measured so_far = judge_.measured(fresh, given, true);
    if (is_undecided(so_far)) return true;
    const bool is_hopeless = counted >= fewest_pairs && !had_hope && !so_far.missed.empty();
    return !is_hopeless && (counted < usual_pairs ||
                            (is_undecided(judge_.measured(given, given, true)) && !judge_.is_better(fresh, given)));
  }

  /// Runs it and the command as given in turns. Returns whether that settles the search.
  bool confirm(Contender& best) {
    Contender fresh{best.candidate};
    Contender given;
    const bool had_hope = judge_.standing(best).is_feasible();
    for (std::size_t pair = 0; pair < most_pairs && fits(2) && !fresh.has_failed; ++pair) {
      if (!needs_another_pair(fresh, given, had_hope)) break;
      // A slow run may be noise, so only a candidate that seems to hang is killed.
      const WallTime patience = std::max(from_ns(longest_usual_run()), WallTime::from_ns(left().ns() / 4));
      for (Contender* each : pair % 2 == 0 ? std::array{&fresh, &given} : std::array{&given, &fresh})
        try_once(*each, Stage::confirmation, each == &given ? left() : patience);
    }
    best.samples.insert(best.samples.end(), fresh.samples.begin(), fresh.samples.end());
    given_.samples.insert(given_.samples.end(), given.samples.begin(), given.samples.end());
    const bool has_enough = std::min(fresh.samples.size(), given.samples.size()) >= fewest_pairs;
    best.has_failed |= fresh.has_failed;
    best.is_out = fresh.has_failed || has_enough;
    if (fresh.has_failed || !has_enough || tuning_.failure_as_given) return false;

    model::Measured result = judge_.measured(fresh, given, true);
    // A run that broke a goal counts against it, whenever that was.
    for (const model::Budget& goal : tuning_.request.goals) {
      const auto breaks_it = [&goal](double value) { return breaks(value, goal); };
      if (std::ranges::any_of(best.values(goal.metric->name), breaks_it)) append_new(result.missed, {goal.metric});
    }
    const model::Measured kept = judge_.measured(given, given, true);
    if (result.missed.empty() && (!kept.missed.empty() || judge_.is_better(fresh, given))) {
      settle(Outcome::better, result);
      return true;
    }
    if (kept.missed.empty()) {
      settle(Outcome::keep, kept);
      tuning_.rival = result;
    } else if (const double excess = judge_.standing(fresh).excess; excess < nearest_excess_) {
      nearest_excess_ = excess;
      settle(Outcome::unmet, result);
    }
    return result.missed.empty() || !had_hope;
  }

  void settle(Outcome outcome, model::Measured choice) {
    tuning_.outcome = outcome;
    tuning_.choice = std::move(choice);
  }

  void conclude() {
    if (work_varies_)
      tuning_.notes.emplace_back(
          "In some heaps the command allocated clearly less than as given, as under a load that runs for a fixed "
          "time. Such a heap is not recommended.");
    if (tuning_.choice) return;
    const Contender* best = leader();
    if (!(best ? fits(2 * fewest_pairs) : can_search())) {
      if (best) settle(Outcome::unfinished, judge_.measured(*best, given_, false));
      return;
    }
    // There was time enough, but no candidate was borne out.
    const model::Measured kept = judge_.measured(given_, given_, false);
    settle(kept.missed.empty() ? Outcome::keep : Outcome::unmet, kept);
  }

  const SearchSpace& space_;
  WallTime first_wall_;
  double unmeasured_;
  Laboratory& laboratory_;
  model::Tuning& tuning_;
  Contender given_;
  Judge judge_;
  std::vector<std::int64_t> ladder_;
  std::map<Place, Contender> tried_;
  double nearest_excess_ = HUGE_VAL;
  std::optional<std::int64_t> given_work_;  ///< The least that a run of the command as given surely allocated.
  bool work_varies_ = false;                ///< A heap alone has made the command do less.
  bool has_ended_ = false;
};

}  // namespace

void search(const SearchSpace& space, WallTime first_wall, Laboratory& laboratory, model::Tuning& tuning) {
  Search{space, first_wall, laboratory, tuning}.run();
  tuning.spent = laboratory.elapsed();
}

}  // namespace gcmeter::analysis
