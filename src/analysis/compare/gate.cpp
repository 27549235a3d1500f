#include "analysis/compare/gate.hpp"

#include <algorithm>
#include <set>

#include "analysis/compare/statistics.hpp"
#include "analysis/diagnose/diagnose.hpp"
#include "analysis/diagnose/verdict.hpp"
#include "model/result.hpp"

namespace gcmeter::analysis {
namespace {

using model::Verdict;
using Side = std::span<const GateSample>;

/// Names the runs that make a figure of the profile a lower bound.
std::string why_lower(const model::Profile& profile, const model::Metric& metric) {
  if (std::ranges::any_of(profile.runs, &model::Run::may_repeat)) return "a run that may repeat another is left out";
  if (metric.is_gc_cpu()) return "some GC work is done where it cannot be measured";
  std::vector<std::string> unlogged;
  for (const model::Run& run : profile.runs) {
    if (metric.of(run)) continue;
    const std::string name = run.subject.name.value_or("a JVM");
    unlogged.push_back(run.subject.pid ? fmt::format("{} (pid {})", name, *run.subject.pid) : name);
  }
  if (unlogged.empty()) return "some stops were not counted, and `gcmeter report` says why";
  return fmt::format("there is no log of {}. `--log-children` adds one behind a launcher", fmt::join(unlogged, ", "));
}

/// Why the truth may be more than a sample's value of a metric.
struct Doubt {
  std::string reason{};           ///< Empty if it cannot be.
  bool is_like_for_like = false;  ///< The doubt is the same for every run that is measured in this way.
};

Doubt doubt_on(const GateSample& sample, const model::Metric& metric) {
  const model::Profile& profile = sample.profile;
  if (model::may_lack_a_jvm(profile.total) && metric.name != "wall")
    return {"a JVM of its command may have been missed"};
  if (model::any_note(profile.total.warnings, &model::NoteTraits::file_is_cut)) return {"the end of a file is missing"};
  if (profile.runs.size() == 1 && !why_nothing_passes(profile.runs.front()).empty())
    return {"the end of the run is missing"};
  if (metric.is_lower_bound(profile.total)) return {why_lower(profile, metric), metric.is_gc_cpu()};
  return {};
}

/// As the verdict on one of its runs has it. Empty if its figures can pass.
std::string why_it_cannot_pass(const model::Profile& profile) {
  for (const model::Run& run : profile.runs) {
    // One brief JVM among those of a build leaves the figures of the others as they are.
    if (profile.runs.size() > 1 && !run.ending) continue;
    if (std::string why = why_nothing_passes(run); !why.empty()) return why;
  }
  return "";
}

/// Empty if the profile would show the finding.
std::string why_finding_is_unseen(const model::Profile& profile, const std::string& code) {
  if (std::string why = why_it_cannot_pass(profile); !why.empty()) return why;
  if (std::string why = why_stops_may_be_unseen(profile.total); !why.empty()) return why;
  if (model::may_lack_a_jvm(profile.total)) return "A JVM of its command may have been missed.";
  for (const model::Run& run : profile.runs) {
    if (const auto reasons = findings_out_of_sight(run); reasons.contains(code)) return std::string{reasons.at(code)};
  }
  return "";
}

std::vector<std::string> doubts_of(Side side, const model::Metric& metric) {
  std::vector<std::string> doubts;
  for (const GateSample& sample : side) {
    if (const std::string doubt = doubt_on(sample, metric).reason; !doubt.empty())
      doubts.push_back(fmt::format("In {} it is a lower bound: {}.", sample.file, doubt));
  }
  return doubts;
}

/// A candidate that is a lower bound cannot pass, and against such a baseline none can fail.
void weigh_doubts(Side candidate, Side baseline, model::IncreaseResult& increase) {
  const auto is_like_for_like = [&](const GateSample& sample) {
    return doubt_on(sample, *increase.metric).is_like_for_like;
  };
  if (std::ranges::all_of(candidate, is_like_for_like) && std::ranges::all_of(baseline, is_like_for_like)) return;
  increase.doubts = doubts_of(increase.verdict == Verdict::fail ? baseline : candidate, *increase.metric);
  if (!increase.doubts.empty()) increase.verdict = Verdict::inconclusive;
}

std::vector<double> values_of(Side side, const model::Metric& metric) {
  std::vector<double> values;
  for (const GateSample& sample : side) {
    const auto value = metric.of(sample.profile.total);
    if (!value) throw InputError{"{} has no {}, which needs {}", sample.file, metric.name, metric.needs};
    values.push_back(*value);
  }
  return values;
}

model::BudgetResult judge_budget(Side side, model::Budget budget) {
  const std::vector<double> values = values_of(side, *budget.metric);
  const auto worst = static_cast<std::size_t>(std::ranges::max_element(values) - values.begin());
  const auto over = std::ranges::count_if(values, [&](double value) { return value > budget.limit; });
  model::BudgetResult result{budget,
                             over > 0 ? Verdict::fail : Verdict::pass,
                             values[worst],
                             side[worst].file,
                             values.size(),
                             static_cast<std::size_t>(over),
                             !doubt_on(side[worst], *budget.metric).reason.empty()};
  if (over == 0) result.doubts = doubts_of(side, *budget.metric);
  if (!result.doubts.empty()) result.verdict = Verdict::inconclusive;
  const std::string_view name = budget.metric->name;
  if (over > 0 || (name != "pause_max" && name != "stop_max")) return result;
  for (const GateSample& sample : side) {
    const model::Run& run = sample.profile.total;
    // The worst stops are known even where the input has no safepoints, and so no stop_max.
    const auto stop = run.worst_stops.empty() ? std::nullopt : model::Metric::Value{run.worst_stops[0].stopped.ns()};
    const auto stall = model::metric_named("stall_max").of(run);
    if (stop > budget.limit) result.hidden_stop = std::max(result.hidden_stop, stop);
    if (stall > budget.limit) result.hidden_stall = std::max(result.hidden_stall, stall);
  }
  return result;
}

model::ForbiddenResult judge_finding(Side side, const std::string& code) {
  for (const auto& [file, profile] : side) {
    for (const model::Finding& finding : profile.total.diagnosis.findings) {
      if (finding.code == code) return {code, Verdict::fail, file, finding.title + ". " + finding.evidence};
    }
  }
  for (const auto& [file, profile] : side) {
    if (const std::string why = why_finding_is_unseen(profile, code); !why.empty())
      return {code, Verdict::inconclusive, file, why};
  }
  return {code, Verdict::pass};
}

std::string logging_of(const model::Run& run) {
  std::set<std::string> kinds;
  for (const model::Source& source : run.sources) {
    if (source.kind == model::SourceKind::gclog) kinds.insert(source.injected.value_or("its own log"));
    if (source.kind == model::SourceKind::jfr) kinds.insert("a recording");
  }
  return kinds.empty() ? "no log" : fmt::format("{}", fmt::join(kinds, " with "));
}

void warn_of_differences(Side candidate, Side baseline, std::vector<std::string>& warnings) {
  const auto compare = [&](std::string_view what, const auto& of) {
    std::set<std::string> before;
    std::set<std::string> after;
    for (const GateSample& sample : baseline) before.insert(of(sample.profile.total));
    for (const GateSample& sample : candidate) after.insert(of(sample.profile.total));
    if (baseline.empty() || (before == after && before.size() == 1)) return;
    warnings.push_back(fmt::format("the runs differ in {}: the baseline has {}, and the candidate {}", what,
                                   fmt::join(before, " and "), fmt::join(after, " and ")));
  };
  compare("CPUs", [](const model::Run& run) { return run.cpus ? std::to_string(*run.cpus) : "unknown"; });
  compare("JDK", [](const model::Run& run) { return run.subject.version.value_or("unknown"); });
  compare("logging", logging_of);
}

void warn_of_spread(std::span<const double> values, std::string_view side, const model::Metric& metric,
                    std::vector<std::string>& warnings) {
  const auto [least, most] = std::ranges::minmax(values);
  if (least > 0 && most > 10 * least) {
    warnings.push_back(fmt::format("the {}'s {} varies {:.0f}-fold, as if its files were not all of the same job", side,
                                   metric.name, most / least));
  }
}

void refuse_failed_run(const std::string& file, const model::Profile& profile) {
  const model::Command command = profile.command.value_or(model::Command{});
  if (command.failure) throw InputError{"{} is of a command that failed: {}", file, *command.failure};
  if (command.failed()) throw InputError{"{} is of a command that failed, with status {}", file, command.exit_status};
  if (profile.total.out_of_memory && profile.total.out_of_memory->is_sure())
    throw InputError{"{} is of a run that failed: it ran out of memory. `gcmeter report` has the evidence", file};
}

/// Whether `compare` saved them for different configurations.
bool are_of_other_jobs(const model::Profile& a, const model::Profile& b) {
  const std::int64_t first = a.saved_by.value_or(model::SavedBy{}).configuration;
  const std::int64_t second = b.saved_by.value_or(model::SavedBy{}).configuration;
  return a.parameters.value_or(model::Parameters{}) != b.parameters.value_or(model::Parameters{}) ||
         (first > 0 && second > 0 && first != second);
}

void check_side(Side side, std::string_view name, bool is_compared, std::vector<std::string>& warnings) {
  for (const auto& [file, profile] : side) {
    refuse_failed_run(file, profile);
    if (is_compared && are_of_other_jobs(profile, side.front().profile)) {
      throw InputError{
          "the {} mixes configurations of compare, such as {} and {}. Give the files of one, which start with its "
          "number",
          name, side.front().file, file};
    }
    if (model::may_lack_a_jvm(profile.total)) warnings.push_back(fmt::format("{} may lack a JVM of its command", file));
  }
}

}  // namespace

model::IncreaseResult judge_increase(std::span<const double> candidate, std::span<const double> baseline,
                                     double max_increase) {
  model::IncreaseResult result{.max_increase = max_increase,
                               .baseline = statistics::mean_with_interval(baseline),
                               .candidate = statistics::mean_with_interval(candidate),
                               .baseline_runs = baseline.size(),
                               .candidate_runs = candidate.size(),
                               .ratio = statistics::ratio(candidate, baseline),
                               .runs_to_decide = model::fewest_runs_to_judge};
  const std::size_t runs = std::min(candidate.size(), baseline.size());
  if (!result.ratio.interval) return result;
  // The margin is for rounding, where runs do not vary.
  const double limit = (1 + max_increase) * (1 + 1e-12);
  if (runs >= model::fewest_runs_to_judge && result.ratio.interval->high <= limit) result.verdict = Verdict::pass;
  if (runs >= model::fewest_runs_to_judge && result.ratio.interval->low > limit) result.verdict = Verdict::fail;
  if (result.verdict == Verdict::inconclusive)
    result.runs_to_decide = statistics::runs_to_decide(candidate, baseline, limit, runs + 1, model::most_runs_advised);
  return result;
}

model::GateResult judge(Side candidate, Side baseline, const model::GateRules& rules) {
  model::GateResult result;
  check_side(candidate, "candidate", !baseline.empty(), result.warnings);
  check_side(baseline, "baseline", true, result.warnings);
  warn_of_differences(candidate, baseline, result.warnings);
  for (const auto& [metric, most] : rules.metrics) {
    const auto after = values_of(candidate, *metric);
    const auto before = values_of(baseline, *metric);
    warn_of_spread(before, "baseline", *metric, result.warnings);
    warn_of_spread(after, "candidate", *metric, result.warnings);
    auto& increase =
        result.increases.emplace_back(judge_increase(after, before, most.value_or(rules.max_increase.value_or(0))));
    increase.metric = metric;
    weigh_doubts(candidate, baseline, increase);
    result.verdict = std::max(result.verdict, increase.verdict);
  }
  for (const model::Budget& budget : rules.budgets)
    result.verdict = std::max(result.verdict, result.budgets.emplace_back(judge_budget(candidate, budget)).verdict);
  for (const std::string& code : rules.forbidden)
    result.verdict = std::max(result.verdict, result.forbidden.emplace_back(judge_finding(candidate, code)).verdict);
  for (const Side side : {candidate, baseline}) {
    for (const GateSample& sample : side) {
      if (sample.profile.total.out_of_memory) {
        result.doubts.push_back(
            fmt::format("The run in {} may have run out of memory. `gcmeter report` has the evidence.", sample.file));
      } else if (const std::string why = why_it_cannot_pass(sample.profile); !why.empty()) {
        result.doubts.push_back(fmt::format("{} cannot pass. {}", sample.file, why));
      }
    }
  }
  if (!result.doubts.empty()) result.verdict = std::max(result.verdict, Verdict::inconclusive);
  return result;
}

}  // namespace gcmeter::analysis
