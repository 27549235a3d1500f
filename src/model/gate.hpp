#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/comparison.hpp"

/// What `check` is asked, and what it concludes.
namespace gcmeter::model {

/// A later one outweighs an earlier.
enum class Verdict : std::uint8_t { pass, inconclusive, fail };

/// A metric that is compared with the baseline.
struct Increase {
  const Metric* metric = nullptr;
  std::optional<double> most{};  ///< In place of `GateRules::max_increase`.
};

struct GateRules {
  std::vector<Increase> metrics{};
  std::optional<double> max_increase{};  ///< 0.2 for 20%.
  std::vector<Budget> budgets{};
  std::vector<std::string> forbidden{};  ///< Codes of findings.
};

struct BudgetResult {
  Budget budget{};
  Verdict verdict{};
  double worst = 0;
  std::string worst_file{};
  std::size_t runs = 0;
  std::size_t runs_over = 0;
  bool worst_is_lower_bound = false;
  std::vector<std::string> doubts{};     ///< Why values within the budget decide nothing.
  std::optional<double> hidden_stop{};   ///< A stop that is longer than a budget for pauses, which kept to it.
  std::optional<double> hidden_stall{};  ///< The same for a thread's wait for memory.
};

struct ForbiddenResult {
  std::string code{};
  Verdict verdict{};
  std::string file{};  ///< The first that has the finding, or cannot show it.
  std::string words{};
};

struct IncreaseResult {
  const Metric* metric = nullptr;
  double max_increase = 0;
  Verdict verdict = Verdict::inconclusive;
  Estimate baseline{};
  Estimate candidate{};
  std::size_t baseline_runs = 0;
  std::size_t candidate_runs = 0;
  Estimate ratio{};
  /// For each side, where it is inconclusive. Unset if it is more than `most_runs_advised`.
  std::optional<std::size_t> runs_to_decide{};
  std::vector<std::string> doubts{};  ///< Why the interval decides nothing.
};
inline constexpr std::size_t most_runs_advised = 1000;

struct GateResult {
  Verdict verdict = Verdict::pass;
  std::vector<IncreaseResult> increases{};
  std::vector<BudgetResult> budgets{};
  std::vector<ForbiddenResult> forbidden{};
  std::vector<std::string> doubts{};  ///< Why nothing passes, whatever its figures.
  std::vector<std::string> warnings{};
};

}  // namespace gcmeter::model
