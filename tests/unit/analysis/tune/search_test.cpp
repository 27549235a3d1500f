#include "analysis/tune/search.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "analysis/tune/standing.hpp"

namespace gcmeter::analysis {
namespace {

using Outcome = model::Tuning::Outcome;
constexpr double mib = 1 << 20;
constexpr double second_ns = 1e9;

/// A program of one second with 100 MiB alive. "Stopping" is cheap and has long pauses, and "Beside" the opposite.
class SimulatedJvm : public Laboratory {
 public:
  explicit SimulatedJvm(unsigned seed, double given_heap = 1024 * mib) : random_{seed}, given_heap_{given_heap} {}

  static double true_wall(const std::string& family, double heap) {
    const double needed = (family == "Beside" ? 150 : 100) * mib;
    return heap <= needed ? HUGE_VAL : (family == "Beside" ? 1.03 : 1) + (0.2 * needed / (heap - needed));
  }

  bool run(model::TuneTrial& trial, WallTime timeout) override {
    const double heap = trial.candidate.heap > 0 ? static_cast<double>(trial.candidate.heap) : given_heap_;
    const double slowness = true_wall(trial.candidate.family, heap) * noise(0.02);
    double wall = (has_fixed_time && std::isfinite(slowness) ? 1 : slowness) * second_ns;
    if (trial.stage == model::TuneTrial::Stage::confirmation && ++confirming_runs_ == slow_confirming_run) wall *= 6;
    elapsed_ += WallTime::from_ns(std::llround(std::min(wall, static_cast<double>(timeout.ns()))));
    if (wall > static_cast<double>(timeout.ns())) {
      trial.failure = "timed out";
      return true;
    }
    const auto set = [&trial](std::string_view name, double value) { trial.sample[std::string{name}] = value; };
    set("wall", wall);
    set("cpu", wall * noise(0.01));
    set("pause_max", (trial.candidate.family == "Beside" ? 2e6 : 80e6) * noise(0.15));
    set("peak_rss", heap + (40 * mib));
    if (is_a_server) {
      set("throughput", 1000 / slowness);
      set("p99", (trial.candidate.family == "Beside" ? 8e6 : 60e6) * noise(0.1));
      return true;
    }
    const std::int64_t allocated = std::llround(20 * wall / slowness);
    trial.work = {allocated - std::llround(heap / 6), allocated + std::llround(heap / 6)};
    return true;
  }

  WallTime elapsed() const override { return elapsed_; }

  model::Tuning tune(const model::TuneRequest& request) {
    const auto options = [](std::int64_t heap) { return std::vector{std::to_string(heap)}; };
    const SearchSpace space{.own = {"Stopping", false, options},
                            .families = {{"Stopping", false, options}, {"Beside", true, options}},
                            .used_heap = std::llround(given_heap_),
                            .largest_heap = request.max_heap.value_or(std::int64_t{8} << 30)};
    model::Tuning tuning{.request = request};
    search(space, WallTime{std::chrono::seconds{1}}, *this, tuning);
    return tuning;
  }

  bool is_a_server = false;
  bool has_fixed_time = false;  ///< It then does less work where it would have been slower.
  int slow_confirming_run = 0;  ///< Which of them takes six times as long, counting from 1.

 private:
  double noise(double spread) { return std::exp(std::normal_distribution<double>{0, spread}(random_)); }

  std::mt19937 random_;
  double given_heap_;
  WallTime elapsed_;
  int confirming_runs_ = 0;
};

model::Budget pause_goal(double ns) {
  return {&model::metric_named("pause_max"), ns};
}

model::Candidate chosen(const model::Tuning& tuning) {
  return tuning.choice.value_or(model::Measured{}).candidate;
}

TEST(TuneSearch, FindsTheSmallestHeapAndTheLeastMemoryThatIsNotMuchSlower) {
  int near_the_least = 0;
  for (unsigned seed = 0; seed < 50; ++seed) {
    const model::Tuning tuning = SimulatedJvm{seed}.tune({.aim = model::Aim::memory});
    // There it takes three times as long as in the heap that it was given.
    EXPECT_NEAR(static_cast<double>(tuning.min_heap.value_or(0)), 110 * mib, 11 * mib);
    ASSERT_EQ(tuning.outcome, Outcome::better);
    const auto heap = static_cast<double>(chosen(tuning).heap);
    EXPECT_LE(SimulatedJvm::true_wall(chosen(tuning).family, heap), 1.11 * SimulatedJvm::true_wall("", 1024 * mib));
    // The least is 315 MiB, and the next heaps on the ladder differ in time by no more than the noise.
    near_the_least += heap <= 448 * mib ? 1 : 0;
  }
  EXPECT_GE(near_the_least, 45);
}

TEST(TuneSearch, MeetsAPauseGoalWithAnotherCollector) {
  for (unsigned seed = 0; seed < 50; ++seed) {
    const model::Tuning tuning = SimulatedJvm{seed}.tune({.goals = {pause_goal(10e6)}});
    EXPECT_EQ(tuning.outcome, Outcome::better);
    EXPECT_EQ(chosen(tuning).family, "Beside");
  }
}

TEST(TuneSearch, DoesNotPromiseAGoalThatRunsOftenBreak) {
  for (unsigned seed = 0; seed < 50; ++seed)
    EXPECT_EQ(SimulatedJvm{seed}.tune({.goals = {pause_goal(2.1e6)}}).outcome, Outcome::unmet);
}

TEST(TuneSearch, SeldomTakesNoiseForAGain) {
  int kept = 0;
  for (unsigned seed = 0; seed < 100; ++seed)
    kept += SimulatedJvm{seed, 2048 * mib}.tune({.aim = model::Aim::wall}).outcome == Outcome::keep ? 1 : 0;
  EXPECT_GE(kept, 95);
}

TEST(TuneSearch, OneSlowConfirmingRunIsNoise) {
  for (int slow = 1; slow <= 12; ++slow) {
    SimulatedJvm jvm{1};
    jvm.slow_confirming_run = slow;
    const model::Tuning tuning = jvm.tune({.aim = model::Aim::memory});
    ASSERT_EQ(tuning.outcome, Outcome::better);
    for (const model::TuneTrial& trial : tuning.trials)
      EXPECT_FALSE(trial.stage == model::TuneTrial::Stage::confirmation && trial.failure);
    const model::Measured::Figure wall = tuning.choice.value_or(model::Measured{}).figures.at(0);
    EXPECT_LT(std::max(wall.value.value, wall.as_given.value), 1.2 * second_ns);
  }
}

TEST(TuneSearch, ALoadOfFixedTimeKeepsItsThroughput) {
  for (unsigned seed = 0; seed < 50; ++seed) {
    SimulatedJvm jvm{seed};
    jvm.has_fixed_time = true;
    const model::Tuning tuning = jvm.tune({.aim = model::Aim::memory});
    ASSERT_EQ(tuning.outcome, Outcome::better);
    EXPECT_LE(SimulatedJvm::true_wall(chosen(tuning).family, static_cast<double>(chosen(tuning).heap)),
              1.17 * SimulatedJvm::true_wall("", 1024 * mib));
  }
}

TEST(TuneSearch, AServerKeepsItsGoalsAndAllButATwentiethOfItsThroughput) {
  const auto throughput = [](const model::Candidate& candidate) {
    return 1000 / SimulatedJvm::true_wall(candidate.family, static_cast<double>(candidate.heap));
  };
  const auto tuned = [](unsigned seed, const std::vector<model::Budget>& goals) {
    SimulatedJvm jvm{seed, 2048 * mib};
    jvm.has_fixed_time = jvm.is_a_server = true;
    const model::Tuning tuning = jvm.tune({.goals = goals, .aim = model::Aim::memory});
    EXPECT_EQ(tuning.outcome, Outcome::better);
    EXPECT_NEAR(static_cast<double>(tuning.min_heap.value_or(0)), 110 * mib, 11 * mib);
    return chosen(tuning);
  };
  int kept = 0;
  for (unsigned seed = 0; seed < 50; ++seed) {
    kept += throughput(tuned(seed, {})) >= 0.95 * throughput({"", 2048LL << 20}) ? 1 : 0;
    const model::Candidate with_goals =
        tuned(seed, {{&model::metric_named("throughput"), 700}, {&model::metric_named("p99"), 20e6}});
    EXPECT_EQ(with_goals.family, "Beside");
    EXPECT_GE(throughput(with_goals), 700);
    EXPECT_LT(throughput(with_goals), 900);
  }
  EXPECT_GE(kept, 45);
}

TEST(TuneSearch, SlowRunsOfTheCommandAsGivenHideNoLossOfThroughput) {
  const auto with = [](std::initializer_list<double> rates) {
    Contender contender;
    for (const double rate : rates) contender.samples.push_back({{"throughput", rate}});
    return contender;
  };
  const model::TuneRequest request;
  const Contender given = with({3250, 6485, 3007, 5453, 6015, 5768});
  const Judge judge{request, given};
  EXPECT_EQ(judge.measured(with({4864, 5021, 5240, 5087, 5015, 4700}), given, true).missed.size(), 1U);
  EXPECT_TRUE(judge.measured(with({5500, 5600, 5400, 5550, 5450, 5500}), given, true).missed.empty());
}

TEST(TuneSearch, KeepsToItsBudgetAndItsLargestHeap) {
  for (unsigned seconds = 2; seconds < 60; ++seconds) {
    const model::TuneRequest request{.max_heap = 300 << 20, .budget = WallTime{std::chrono::seconds{seconds}}};
    const model::Tuning tuning = SimulatedJvm{seconds}.tune(request);
    EXPECT_LE(tuning.spent, request.budget);
    for (const model::TuneTrial& trial : tuning.trials) EXPECT_LE(trial.candidate.heap, request.max_heap);
  }
}

}  // namespace
}  // namespace gcmeter::analysis
