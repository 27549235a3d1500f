#include "analysis/compare/gate.hpp"

#include <algorithm>
#include <set>

#include "analysis/compare/statistics.hpp"
#include "analysis/diagnose/diagnose.hpp"
#include "analysis/diagnose/verdict.hpp"
#include "model/vocabulary.hpp"

namespace gcmeter::analysis {
namespace {

using model::Verdict;
using Side = std::span<const GateSample>;

const GateSample::Figure& figure_of(const GateSample& sample, const model::Metric& metric) {
  return sample.figures.at(model::metric_index(metric.name));
}

std::vector<std::string> doubts_of(Side side, const model::Metric& metric) {
  std::vector<std::string> doubts;
  for (const GateSample& sample : side) {
    if (const std::string& doubt = figure_of(sample, metric).doubt; !doubt.empty())
      doubts.push_back(fmt::format("In {} it is a lower bound: {}.", sample.file, doubt));
  }
  return doubts;
}

/// A candidate that is a lower bound cannot pass, and against such a baseline none can fail.
void weigh_doubts(Side candidate, Side baseline, model::IncreaseResult& increase) {
  const auto is_like_for_like = [&](const GateSample& sample) {
    return figure_of(sample, *increase.metric).is_like_for_like;
  };
  if (std::ranges::all_of(candidate, is_like_for_like) && std::ranges::all_of(baseline, is_like_for_like)) return;
  increase.doubts = doubts_of(increase.verdict == Verdict::fail ? baseline : candidate, *increase.metric);
  if (!increase.doubts.empty()) increase.verdict = Verdict::inconclusive;
}

Result<std::vector<double>> values_of(Side side, const model::Metric& metric) {
  std::vector<double> values;
  for (const GateSample& sample : side) {
    const auto value = figure_of(sample, metric).value;
    if (!value) return failure("{} has no {}, which needs {}", sample.file, metric.name, metric.needs);
    values.push_back(*value);
  }
  return values;
}

model::BudgetResult judge_budget(Side side, std::span<const double> values, model::Budget budget) {
  const auto worst = static_cast<std::size_t>(std::ranges::max_element(values) - values.begin());
  const auto over = std::ranges::count_if(values, [&](double value) { return value > budget.most; });
  model::BudgetResult result{budget,
                             over > 0 ? Verdict::fail : Verdict::pass,
                             values[worst],
                             side[worst].file,
                             values.size(),
                             static_cast<std::size_t>(over),
                             !figure_of(side[worst], *budget.metric).doubt.empty()};
  if (over == 0) result.doubts = doubts_of(side, *budget.metric);
  if (!result.doubts.empty()) result.verdict = Verdict::inconclusive;
  const std::string_view name = budget.metric->name;
  if (over > 0 || (name != "pause_max" && name != "stop_max")) return result;
  for (const GateSample& sample : side) {
    const auto stall = figure_of(sample, model::metric_named("stall_max")).value;
    if (sample.longest_stop > budget.most) result.hidden_stop = std::max(result.hidden_stop, sample.longest_stop);
    if (stall > budget.most) result.hidden_stall = std::max(result.hidden_stall, stall);
  }
  return result;
}

model::ForbiddenResult judge_finding(Side side, const std::string& code) {
  for (const GateSample& sample : side) {
    const auto found = std::ranges::find(sample.findings, code, &model::Finding::code);
    if (found != sample.findings.end())
      return {code, Verdict::fail, sample.file, found->title + ". " + found->evidence};
  }
  for (const GateSample& sample : side) {
    if (!sample.why_findings_are_unseen.empty())
      return {code, Verdict::inconclusive, sample.file, sample.why_findings_are_unseen};
    if (const auto reason = sample.out_of_sight.find(code); reason != sample.out_of_sight.end())
      return {code, Verdict::inconclusive, sample.file, std::string{reason->second}};
  }
  return {code, Verdict::pass};
}

void warn_of_differences(Side candidate, Side baseline, std::vector<std::string>& warnings) {
  for (const auto& [what, member] :
       {std::pair{"CPUs", &GateSample::cpus}, {"JDK", &GateSample::jdk}, {"logging", &GateSample::logging}}) {
    std::set<std::string_view> before;
    std::set<std::string_view> after;
    for (const GateSample& sample : baseline) before.insert(sample.*member);
    for (const GateSample& sample : candidate) after.insert(sample.*member);
    if (baseline.empty() || (before == after && before.size() == 1)) continue;
    warnings.push_back(fmt::format("the runs differ in {}: the baseline has {}, and the candidate {}", what,
                                   fmt::join(before, " and "), fmt::join(after, " and ")));
  }
}

void warn_of_spread(std::span<const double> values, std::string_view side, const model::Metric& metric,
                    std::vector<std::string>& warnings) {
  const auto [least, most] = std::ranges::minmax(values);
  if (least > 0 && most > 10 * least) {
    warnings.push_back(fmt::format("the {}'s {} varies {:.0f}-fold, as if its files were not all of the same job", side,
                                   metric.name, most / least));
  }
}

Result<void> check_side(Side side, std::string_view name, bool is_compared, std::vector<std::string>& warnings) {
  for (const GateSample& sample : side) {
    if (sample.failure) return failure("{} is of {}", sample.file, *sample.failure);
    const bool is_other_job =
        sample.parameters != side.front().parameters ||
        (sample.configuration && side.front().configuration && sample.configuration != side.front().configuration);
    if (is_compared && is_other_job) {
      return failure(
          "the {} mixes configurations of compare, such as {} and {}. Give the files of one, which start with its "
          "number",
          name, side.front().file, sample.file);
    }
    if (sample.may_lack_a_jvm) warnings.push_back(fmt::format("{} may lack a JVM of its command", sample.file));
  }
  return {};
}

std::optional<std::string> failure_of(const model::Profile& profile) {
  const model::Command command = profile.command.value_or(model::Command{});
  if (command.failure) return "a command that failed: " + *command.failure;
  if (command.failed()) return fmt::format("a command that failed, with status {}", command.exit_status);
  if (profile.total.out_of_memory && profile.total.out_of_memory->is_sure())
    return "a run that failed: it ran out of memory. `gcmeter report` has the evidence";
  return std::nullopt;
}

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

GateSample::Figure figure_in(const model::Profile& profile, const model::Metric& metric) {
  GateSample::Figure figure{metric.of(profile.total)};
  if (model::may_lack_a_jvm(profile.total) && metric.name != "wall") {
    figure.doubt = "a JVM of its command may have been missed";
  } else if (model::any_note(profile.total.warnings, &model::NoteTraits::file_is_cut)) {
    figure.doubt = "the end of a file is missing";
  } else if (profile.runs.size() == 1 && !why_nothing_passes(profile.runs.front()).empty()) {
    figure.doubt = "the end of the run is missing";
  } else if (metric.is_lower_bound(profile.total)) {
    figure.doubt = why_lower(profile, metric);
    figure.is_like_for_like = metric.is_gc_cpu();
  }
  return figure;
}

}  // namespace

GateSample::GateSample(std::string name, const model::Profile& profile)
    : file{std::move(name)},
      failure{failure_of(profile)},
      may_have_failed{profile.total.out_of_memory.has_value()},
      may_lack_a_jvm{model::may_lack_a_jvm(profile.total)},
      cpus{profile.total.cpus ? std::to_string(*profile.total.cpus) : "unknown"},
      jdk{profile.total.subject.version.value_or("unknown")},
      parameters{profile.parameters.value_or(model::Parameters{})} {
  std::ranges::transform(model::metrics, figures.begin(),
                         [&](const model::Metric& metric) { return figure_in(profile, metric); });
  findings = profile.total.diagnosis.findings;
  why_findings_are_unseen = why_stops_may_be_unseen(profile.total);
  if (why_findings_are_unseen.empty() && may_lack_a_jvm)
    why_findings_are_unseen = "A JVM of its command may have been missed.";
  if (const auto& stops = profile.total.worst_stops; !stops.empty()) longest_stop = stops.front().stopped.ns();
  for (const model::Run& run : profile.runs) {
    out_of_sight.merge(findings_out_of_sight(run));
    // One brief JVM among those of a build leaves the figures of the others as they are.
    if (why_nothing_passes.empty() && (profile.runs.size() == 1 || run.ending))
      why_nothing_passes = analysis::why_nothing_passes(run);
  }
  if (!why_nothing_passes.empty()) why_findings_are_unseen = why_nothing_passes;
  if (profile.saved_by && profile.saved_by->configuration > 0) configuration = profile.saved_by->configuration;
  std::set<std::string> kinds;
  for (const model::Source& source : profile.total.sources) {
    if (source.kind == model::SourceKind::gclog) kinds.insert(source.injected.value_or("its own log"));
    if (source.kind == model::SourceKind::jfr) kinds.insert("a recording");
  }
  logging = kinds.empty() ? "no log" : fmt::format("{}", fmt::join(kinds, " with "));
}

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

Result<model::GateResult> judge(Side candidate, Side baseline, const model::GateRules& rules) {
  model::GateResult result;
  const auto usable = check_side(candidate, "candidate", !baseline.empty(), result.warnings).and_then([&] {
    return check_side(baseline, "baseline", true, result.warnings);
  });
  if (!usable) return tl::unexpected{usable.error()};
  warn_of_differences(candidate, baseline, result.warnings);
  for (const auto& [metric, most] : rules.metrics) {
    const auto after = values_of(candidate, *metric);
    const auto before = values_of(baseline, *metric);
    if (!after || !before) return tl::unexpected{after ? before.error() : after.error()};
    warn_of_spread(*before, "baseline", *metric, result.warnings);
    warn_of_spread(*after, "candidate", *metric, result.warnings);
    auto& increase =
        result.increases.emplace_back(judge_increase(*after, *before, most.value_or(rules.max_increase.value_or(0))));
    increase.metric = metric;
    weigh_doubts(candidate, baseline, increase);
    result.verdict = std::max(result.verdict, increase.verdict);
  }
  for (const model::Budget& budget : rules.budgets) {
    const auto values = values_of(candidate, *budget.metric);
    if (!values) return tl::unexpected{values.error()};
    result.verdict =
        std::max(result.verdict, result.budgets.emplace_back(judge_budget(candidate, *values, budget)).verdict);
  }
  for (const std::string& code : rules.forbidden)
    result.verdict = std::max(result.verdict, result.forbidden.emplace_back(judge_finding(candidate, code)).verdict);
  for (const Side side : {candidate, baseline}) {
    for (const GateSample& sample : side) {
      if (sample.may_have_failed) {
        result.doubts.push_back(
            fmt::format("The run in {} may have run out of memory. `gcmeter report` has the evidence.", sample.file));
      } else if (!sample.why_nothing_passes.empty()) {
        result.doubts.push_back(fmt::format("{} cannot pass. {}", sample.file, sample.why_nothing_passes));
      }
    }
  }
  if (!result.doubts.empty()) result.verdict = std::max(result.verdict, Verdict::inconclusive);
  return result;
}

}  // namespace gcmeter::analysis
