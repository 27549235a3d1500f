#pragma once

#include <array>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/gate.hpp"
#include "model/result.hpp"

namespace gcmeter::analysis {

/// What a gate needs of one run, which may be in several files.
struct GateSample {
  struct Figure {
    model::Metric::Value value{};
    std::string doubt{};            ///< Why the truth may be more. Empty if it cannot be.
    bool is_like_for_like = false;  ///< The doubt is the same for every run that is measured in this way.
  };

  GateSample(std::string name, const model::Profile& profile);

  std::string file;
  std::array<Figure, model::metrics.size()> figures;
  model::Metric::Value longest_stop;   ///< Even where the input has no safepoints.
  std::optional<std::string> failure;  ///< What went wrong with the run.
  bool may_have_failed;
  bool may_lack_a_jvm;
  std::string cpus;
  std::string jdk;
  std::string logging;
  model::Parameters parameters;
  std::optional<std::int64_t> configuration;
  std::vector<model::Finding> findings;
  std::string why_nothing_passes;  ///< As its verdict has it. Empty if its figures can.
  std::string why_findings_are_unseen;
  std::map<std::string_view, std::string_view> out_of_sight;  ///< Why it cannot show the finding of a code.
};

/// It fails if a file lacks a metric, or is of a run that failed.
Result<model::GateResult> judge(std::span<const GateSample> candidate, std::span<const GateSample> baseline,
                                const model::GateRules& rules);

model::IncreaseResult judge_increase(std::span<const double> candidate, std::span<const double> baseline,
                                     double max_increase);

}  // namespace gcmeter::analysis
