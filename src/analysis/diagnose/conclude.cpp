#include "analysis/diagnose/conclude.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/account/account.hpp"
#include "analysis/diagnose/causes.hpp"
#include "analysis/diagnose/diagnose.hpp"
#include "analysis/diagnose/memory_answer.hpp"
#include "analysis/diagnose/verdict.hpp"
#include "analysis/live/sample_history.hpp"
#include "runtimes/runtime.hpp"

namespace gcmeter::analysis {
namespace {

void explain(std::vector<model::Stop>& stops, const findings::Case& c) {
  for (model::Stop& stop : stops) {
    place(stop, c.run);
    if (stop.times) stop = explained(stop, c);
  }
}

/// Tells each stop which findings it is evidence for.
void link_stops(model::Run& run) {
  for (model::Finding& finding : run.diagnosis.findings) {
    for (const std::size_t index : std::exchange(finding.stops, {})) {
      model::Stop& stop = run.worst_stops.at(index);
      // The remedy for the run has numbers, and knows more than one stop can show.
      if (stop.findings.empty() && stop.cause == model::Cause::gc_work && finding.code != findings::pause_share.code)
        stop.remedy = finding.remedy;
      stop.findings.push_back(finding.code);
    }
  }
}

std::vector<model::Finding> findings_of_all(const model::Profile& profile) {
  std::vector<model::Finding> all;
  for (std::size_t i = 0; i < profile.runs.size(); ++i) {
    const model::Run& run = profile.runs[i];
    if (run.may_repeat && !run.out_of_memory) continue;
    std::string which =
        run.subject.pid ? fmt::format("In process {}", *run.subject.pid) : fmt::format("In run {}", i + 1);
    which += run.subject.origin ? fmt::format(" ({}): ", *run.subject.origin) : ": ";
    for (const model::Finding& finding : run.diagnosis.findings) {
      all.emplace_back(finding).evidence.insert(0, which);
      all.back().run = i;
    }
  }
  rank_findings(all, profile.total);
  std::vector<model::Finding> firsts;
  for (model::Finding& finding : all) {
    if (std::ranges::count(firsts, finding.code, &model::Finding::code) == 0) firsts.push_back(std::move(finding));
  }
  return firsts;
}

}  // namespace

model::Run finished(model::MeasuredRun run, std::span<const model::Budget> goals) {
  if (!run.diagnosis.verdict || !goals.empty()) {
    model::Evidence& evidence = run.evidence;
    join_activity(run);
    runtimes::runtime_of(run.subject.runtime).complete_settings(run);
    answer_for_memory(run);
    if (!run.costs) {
      close_account(evidence.account, run, findings::long_stop_limit(goals));
      run.costs = costs_of(evidence.account, run);
    }
    const findings::Case c{run, evidence.trends, evidence.account, goals};
    explain(run.worst_stops, c);
    if (run.cycle) explain(run.cycle->stops, c);
    run.diagnosis = diagnose(run, evidence, goals);
    link_stops(run);
  }
  return static_cast<model::Run&&>(run);
}

std::vector<model::Run> finished(std::vector<model::MeasuredRun> runs, std::span<const model::Budget> goals) {
  std::vector<model::Run> all;
  all.reserve(runs.size());
  for (model::MeasuredRun& run : runs) all.push_back(finished(std::move(run), goals));
  return all;
}

void conclude(model::Profile& profile) {
  model::Diagnosis& whole = profile.total.diagnosis;
  if (!profile.runs.empty())
    whole.findings = profile.runs.size() == 1 ? profile.runs.front().diagnosis.findings : findings_of_all(profile);
  whole.verdict = verdict_on(profile);
}

}  // namespace gcmeter::analysis
