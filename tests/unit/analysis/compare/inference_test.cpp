#include <gmock/gmock.h>

#include <cmath>
#include <functional>
#include <random>

#include "analysis/compare/gate.hpp"
#include "analysis/compare/overhead.hpp"
#include "analysis/compare/ranking.hpp"
#include "analysis/compare/statistics.hpp"

namespace gcmeter::analysis {
namespace {

using model::Verdict;
using testing::AllOf;
using testing::DoubleNear;
using testing::Ge;
using testing::Le;
using Values = std::vector<double>;

// Student's data of 1908, with the results that R prints for t.test(extra ~ group, data = sleep).
TEST(Published, WelchOnStudentsSleepData) {
  const Values first{0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0};
  const Values second{1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4};
  const statistics::Welch result = statistics::welch(first, second);
  EXPECT_NEAR(result.t, -1.8608, 5e-5);
  EXPECT_NEAR(result.degrees_of_freedom, 17.776, 5e-4);
  EXPECT_NEAR(result.p, 0.07939, 5e-6);
  EXPECT_NEAR(result.difference.low, -3.3654832, 1e-6);
  EXPECT_NEAR(result.difference.high, 0.2054832, 1e-6);
}

// A textbook example, with the results of R's p.adjust.
TEST(Published, Holm) {
  EXPECT_THAT(statistics::holm(Values{0.01, 0.04, 0.03, 0.005}),
              testing::Pointwise(DoubleNear(1e-12), Values{0.03, 0.06, 0.06, 0.02}));
}

// Tables give t = 2.776 for 4 degrees of freedom.
TEST(Published, WithoutSkewTheIntervalIsStudents) {
  const model::Interval interval = statistics::mean_with_interval(Values{8, 9, 10, 11, 12}).interval.value();
  EXPECT_NEAR(interval.low, 10 - (2.776 * std::sqrt(0.5)), 1e-3);
  EXPECT_NEAR(interval.high, 10 + (2.776 * std::sqrt(0.5)), 1e-3);
}

TEST(Overhead, IsTheTotalOverTheSmallestRemainder) {
  const std::vector<Costs> costs{{{100, 112}, {4, 8}}, {{150, 158}, {20, 24}}, {{120}, {}}, {}};
  const model::Overhead overhead = lower_bound_overhead(costs).value();
  EXPECT_EQ(overhead.baseline, 100);
  EXPECT_DOUBLE_EQ(overhead.factors[0].value().value, 1.06);
  EXPECT_DOUBLE_EQ(overhead.factors[1].value().value, 1.54);
  EXPECT_DOUBLE_EQ(overhead.factors[2].value().value, 1.2);
  EXPECT_FALSE(overhead.factors[3]);
}

TEST(Gate, ZerosAreJudged) {
  const Values zeros(5, 0);
  EXPECT_EQ(judge_increase(zeros, zeros, 0).verdict, Verdict::pass);
  EXPECT_EQ(judge_increase(zeros, Values{5, 6, 7, 5, 6}, 0.2).verdict, Verdict::pass);
  EXPECT_EQ(judge_increase(Values{5, 6, 7, 5, 6}, zeros, 0.2).verdict, Verdict::fail);
  EXPECT_EQ(judge_increase(Values{0, 0, 7, 0, 0}, zeros, 0.2).verdict, Verdict::inconclusive);
  EXPECT_EQ(judge_increase(Values{50, 60, 70, 50, 60}, Values{0, 1, 0, 2, 1}, 0.2).verdict, Verdict::fail);
}

/// Factors with a mean of 1.
struct Noise {
  const char* name;
  std::function<double(std::mt19937_64&)> draw;
};

std::vector<Noise> ten_percent() {
  return {{"normal", std::normal_distribution{1.0, 0.1}},
          {"lognormal", std::lognormal_distribution{-0.005, 0.1}},
          {"exponential", [](auto& random) { return 0.9 + std::exponential_distribution{10.0}(random); }}};
}

class Simulation : public testing::Test {
 protected:
  Values runs(const Noise& noise, double mean, std::size_t count = 10) {
    Values values(count);
    for (double& value : values) value = mean * noise.draw(random_);
    return values;
  }

  /// How often it is true. The rates are in the test's XML report.
  static double rate(const std::string& name, int trials, const std::function<bool()>& trial) {
    int hits = 0;
    for (int i = 0; i < trials; ++i) hits += trial() ? 1 : 0;
    RecordProperty(name, std::to_string(static_cast<double>(hits) / trials));
    return static_cast<double>(hits) / trials;
  }

  static bool covers(const model::Estimate& estimate, double truth) {
    return estimate.interval.value().low <= truth && truth <= estimate.interval.value().high;
  }

 private:
  std::mt19937_64 random_{1};
};

TEST_F(Simulation, IntervalsOfMeansAndRatiosCover) {
  std::vector<Noise> noises = ten_percent();
  noises.push_back({"wide", std::lognormal_distribution{-0.125, 0.5}});
  for (const Noise& noise : noises) {
    const auto of_mean = [&] { return covers(statistics::mean_with_interval(runs(noise, 7)), 7); };
    const auto of_ratio = [&] { return covers(statistics::ratio(runs(noise, 3), runs(noise, 2)), 1.5); };
    EXPECT_THAT(rate(std::string{"mean_"} + noise.name, 4000, of_mean), AllOf(Ge(0.925), Le(0.97))) << noise.name;
    EXPECT_THAT(rate(std::string{"ratio_"} + noise.name, 4000, of_ratio), AllOf(Ge(0.935), Le(0.97))) << noise.name;
  }
}

TEST_F(Simulation, IntervalsOfOverheadCoverAlsoWhereRemaindersTie) {
  for (const Noise& noise : ten_percent()) {
    for (const double rival : {100.0, 150.0}) {
      const auto trial = [&] {
        std::vector<Costs> costs;
        for (const double remainder : {100.0, rival, rival, 160.0}) {
          Costs& each = costs.emplace_back(Costs{runs(noise, remainder), runs(noise, 20)});
          for (std::size_t i = 0; i < each.total.size(); ++i) each.total[i] += each.of_gc[i];
        }
        return covers(lower_bound_overhead(costs, 400).value().factors[3].value(), 1.8);
      };
      const std::string name = fmt::format("overhead_{}_{}", noise.name, rival);
      EXPECT_THAT(rate(name, 400, trial), AllOf(Ge(0.915), Le(0.985))) << name;
    }
  }
}

TEST_F(Simulation, TheGatePassesUnchangedCodeAndFailsARegression) {
  for (const Noise& noise : ten_percent()) {
    for (const auto& [factor, right] : {std::pair{1.0, Verdict::pass}, {1.5, Verdict::fail}}) {
      std::map<Verdict, int> verdicts;
      for (int i = 0; i < 2000; ++i) ++verdicts[judge_increase(runs(noise, factor), runs(noise, 1), 0.2).verdict];
      RecordProperty(fmt::format("gate_{}_{}", noise.name, factor), verdicts[right]);
      EXPECT_GE(verdicts[right], 1800) << noise.name;
      EXPECT_EQ(verdicts[right] + verdicts[Verdict::inconclusive], 2000) << noise.name;
    }
  }
}

TEST_F(Simulation, TheAdvisedNumberOfRunsUsuallyDecides) {
  const Noise noise = ten_percent()[1];
  const Values baseline = runs(noise, 1, 400);
  const std::size_t advised = statistics::runs_to_decide(runs(noise, 1.12, 400), baseline, 1.2, 3, 1000).value();
  const auto decides = [&] {
    return judge_increase(runs(noise, 1.12, advised), runs(noise, 1, advised), 0.2).verdict == Verdict::pass;
  };
  EXPECT_THAT(rate("advised", 1000, decides), AllOf(Ge(0.65), Le(0.92)));
}

TEST_F(Simulation, EqualConfigurationsSeldomDifferAndABetterOneWins) {
  const auto concluded = [&](const Noise& noise, double first) {
    model::Comparison comparison{.commands = {{"#1", ""}}};
    for (const double mean : {first, 1.0, 1.0}) {
      auto& samples = comparison.configurations.emplace_back().samples;
      samples.resize(10);
      for (model::Sample& sample : samples) {
        for (const char* metric : {"wall", "gc_cpu", "pause_max", "peak_rss"})
          sample[metric] = runs(noise, mean, 1).front();
      }
    }
    conclude(comparison);
    return comparison.rankings;
  };
  for (const Noise& noise : ten_percent()) {
    const auto any_difference = [&] {
      return std::ranges::any_of(concluded(noise, 1), [](const model::Ranking& ranking) {
        return std::ranges::any_of(ranking.entries, &model::Ranking::Entry::shown_worse);
      });
    };
    EXPECT_LE(rate(std::string{"false_"} + noise.name, 1000, any_difference), 0.06) << noise.name;
    const model::Ranking wall = concluded(noise, 0.7).front();
    EXPECT_TRUE(wall.has_winner && wall.best == 0U) << noise.name;
  }
}

}  // namespace
}  // namespace gcmeter::analysis
