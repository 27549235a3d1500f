#include "analysis/diagnose/diagnose.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/diagnose/verdict.hpp"
#include "core/text.hpp"
#include "findings/holders.hpp"
#include "runtimes/runtime.hpp"

namespace gcmeter::analysis {
namespace {

using findings::Case;
using findings::FindingKind;
using findings::Found;
using Role = FindingKind::Role;

void try_rule(const FindingKind& kind, Case& c) {
  std::optional<Found> found = c.has(kind) ? std::nullopt : kind.find(c);
  if (!found) return;
  found->kind = &kind;
  if (found->remedy.empty()) found->remedy = kind.remedy;
  c.found.push_back(std::move(*found));
}

void find_all(Case& c, const runtimes::Runtime& runtime) {
  std::vector<const FindingKind*> replaced;
  for (const findings::Kinds kinds : {runtime.own_findings(), findings::general_kinds()}) {
    for (const FindingKind* kind : kinds) {
      if (kind->role != Role::symptom) try_rule(*kind, c);
      if (c.has(*kind)) replaced.insert(replaced.end(), kind->replaces.begin(), kind->replaces.end());
    }
  }
  std::erase_if(c.found, [&](const Found& found) { return std::ranges::count(replaced, found.kind) > 0; });
  // Each of these speaks only of what those before it leave.
  using namespace findings;
  for (const FindingKind* symptom : {&young_too_small, &pause_share, &long_stop, &gc_cpu_share, &goal_missed})
    try_rule(*symptom, c);
}

/// A dump says most, then the chains of a recording, and then histograms.
void name_the_holder(const model::Run& run, Found& found) {
  constexpr double least_share = 0.2;
  const std::string title = found.title.empty() ? std::string{found.kind->title} : found.title;
  const auto& contents = run.contents;
  if (contents && !contents->holders.empty() &&
      findings::share_of(contents->holders.front(), *contents) >= least_share) {
    found.title = title + ": " + findings::first_holder_text(*contents);
    found.add("The path to that holder is {path}.",
              {{"holder", findings::field_of(contents->holders.front())},
               {"path", fmt::format("{}", fmt::join(contents->holders.front().path, " -> "))}});
  } else if (!run.samples.leak_paths.empty() && run.samples.leak_paths.front().samples > 1) {
    const model::LeakPath& shared = run.samples.leak_paths.front();
    found.add("{path_samples} sampled objects are kept through {path}.",
              {{"path_samples", shared.samples}, {"path", fmt::format("{}", fmt::join(shared.path, " -> "))}});
  } else if (contents) {
    found.add("{contents}", {{"contents", contents->text}});
  }
}

void name_the_culprit(const model::Run& run, Found& found) {
  const FindingKind::Culprit culprit = found.kind->culprit;
  if (culprit == FindingKind::Culprit::leak) name_the_holder(run, found);
  constexpr double least_share = 0.1;
  constexpr double least_spread = 0.3;
  const bool is_skewed = std::ranges::count(run.warnings, "heavy_sample", &model::Warning::code) > 0;
  if (culprit == FindingKind::Culprit::allocator && !run.samples.sites.empty() && !is_skewed) {
    const model::AllocationSite& site = run.samples.sites.front();
    const double share = static_cast<double>(site.bytes) / std::max(model::bytes_of(run.samples.sites), 1.0);
    if (share < least_share) return;
    found.add("{site_share} of the sampled allocation is {site_class}, from {site}.",
              {{"site_share", share}, {"site_class", site.type}, {"site", site.method}});
  }
  if (culprit == FindingKind::Culprit::leak && !run.samples.leak_suspects.empty()) {
    const model::LeakSuspect& suspect = run.samples.leak_suspects.front();
    if (suspect.spread < least_spread) return;
    found.add("The likeliest leak is {leak_class}, from {leak_site}: {leak_samples} sampled objects are still alive.",
              {{"leak_class", suspect.type}, {"leak_site", suspect.method}, {"leak_samples", suspect.samples}});
  }
}

model::Finding written_out(const Found& found, const model::Run& run) {
  model::Finding finding{std::string{found.kind->code},
                         found.title.empty() ? std::string{found.kind->title} : found.title,
                         model::sentence(found.evidence, found.facts),
                         model::sentence(found.remedy, found.facts),
                         found.cost,
                         found.facts,
                         found.options};
  finding.environment = found.environment;
  for (std::size_t i = 0; i < run.worst_stops.size(); ++i) {
    if (found.is_shown_by && found.is_shown_by(run.worst_stops[i])) finding.stops.push_back(i);
  }
  return finding;
}

/// A heap that only may have run out is better told by the collections that it cost, unless the recorder saw the
/// process end soon afterwards. It sees no exit status, and a program that dies of the error exits in order.
bool outlived_a_doubtful_lack(const model::Run& run) {
  constexpr WallTime longest_shutdown{std::chrono::seconds{30}};
  const auto& lack = run.out_of_memory;
  if (!lack || lack->is_sure() || (run.contents && run.contents->failed_thread)) return false;
  const bool is_recorded =
      std::ranges::all_of(run.sources, [](const model::Source& each) { return each.kind == model::SourceKind::jfr; });
  return !is_recorded || !run.ending || !run.wall || !lack->at || *run.wall - *lack->at > longest_shutdown;
}

/// Empty unless a third of the memory can be saved, in a run that is long enough to go by.
std::string saving_text(const model::ServiceSizing& sizing) {
  if (!sizing.advice || sizing.wall < model::settled_run ||
      3 * sizing.saved() < sizing.advice->container + sizing.saved())
    return "";
  return fmt::format(" A heap of {} would do for this load, and save {}: see `gcmeter size`.",
                     core::size_text(sizing.advice->heap), core::size_text(sizing.saved()));
}

/// Empty if the run has it.
std::string_view what_is_lacking(FindingKind::Needs needs, const model::Run& run) {
  const bool has_paused = run.pauses && run.pauses->count != 0;
  const auto has_cpu = [](const model::Stop& stop) {
    return std::ranges::any_of(stop.pauses, [](const model::Stop::Pause& pause) { return pause.cpu.has_value(); });
  };
  const auto is_inner = [](const model::Phase& phase) { return phase.path.size() > 1; };
  using enum FindingKind::Needs;
  if (needs == safepoints && !(run.safepoints && run.safepoints->max_stopped) &&
      model::traits_of(run.subject.runtime).stops_for_other_work)
    return "It needs the safepoints, as from -Xlog:safepoint.";
  if (needs == phases && has_paused && std::ranges::none_of(run.phases, is_inner))
    return "It needs the phases of the pauses, as from -Xlog:gc*.";
  if (needs == cpu_of_pauses && has_paused && !run.cpu && std::ranges::none_of(run.worst_stops, has_cpu))
    return "It needs the CPU time of the pauses, as from -Xlog:gc* or `gcmeter run`.";
  if (needs == a_watched_process && !run.cpu) return "It needs a process that gcmeter watched.";
  if (needs == memory_readings && !run.memory) return "It needs a process that gcmeter watched, or a recording.";
  if (needs == a_heap_dump && !(run.contents && run.contents->reachable)) return "It needs a heap dump.";
  if (needs == stalls && model::traits_of(run.subject.collector).is_concurrent && !run.stalls)
    return "It needs the stalls, as from -Xlog:gc*.";
  return needs == length && !high_share_of_a_short_run(run).empty() ? "The run is too short to judge." : "";
}

}  // namespace

model::Diagnosis diagnose(const model::Run& run, const model::Evidence& evidence,
                          std::span<const model::Budget> goals) {
  const runtimes::Runtime& runtime = runtimes::runtime_of(run.subject.runtime);
  Case c{run, evidence.trends, evidence.account, goals, runtime.is_job(run)};
  if (!any_note(run.warnings, &model::NoteTraits::forbids_findings)) find_all(c, runtime);
  std::vector<model::Finding> all = run.diagnosis.findings;
  for (Found found : c.found) {
    runtime.advise(c, found);
    name_the_culprit(run, found);
    all.push_back(written_out(found, run));
    all.back().launcher = runtime.for_launcher(run, found.options);
  }
  rank_findings(all, run);
  model::RunVerdict verdict = verdict_on(run, all, evidence.has_its_start, goals);
  if (verdict.state == model::Health::healthy)
    verdict.text += saving_text(runtime.size(run, {.goals = {goals.begin(), goals.end()}}));
  return {std::move(verdict), std::move(all)};
}

void rank_findings(std::vector<model::Finding>& all, const model::Run& run) {
  static const std::vector<const FindingKind*> kinds = runtimes::all_findings();
  std::ranges::stable_sort(all, std::greater{}, [&](const model::Finding& finding) {
    const auto kind = std::ranges::find(kinds, finding.code, &FindingKind::code);
    const bool is_a_guess = finding.code == findings::out_of_memory.code && outlived_a_doubtful_lack(run);
    return std::pair{kind == kinds.end() || is_a_guess ? Role::symptom : std::max((*kind)->role, Role::symptom),
                     finding.cost};
  });
}

std::vector<std::string_view> finding_codes() {
  std::vector<std::string_view> codes;
  for (const FindingKind* kind : runtimes::all_findings()) codes.push_back(kind->code);
  return codes;
}

std::map<std::string_view, std::string_view> findings_out_of_sight(const model::Run& run) {
  std::map<std::string_view, std::string_view> reasons;
  for (const FindingKind* kind : runtimes::all_findings()) {
    if (const std::string_view reason = what_is_lacking(kind->needs, run); !reason.empty())
      reasons[kind->code] = reason;
  }
  return reasons;
}

std::string findings_reference() {
  std::string page = R"(# Findings

<!-- Generated by scripts/generate, from the folders of findings in src. -->

A finding is something about a run that its owner should act on. A [profile](profile.md) has them in `findings` under these
codes. The codes are stable, and the sentences may change.

Risks and failures come first. The others are ranked by their cost, which is the time that their cure would remove from the
whole run. A fault *matters* if it costs 1% of the run and at least 50 ms, or if it makes a stop longer than the
[goal](causes.md#the-verdict). For a part of a stop, only what goes [beyond the ordinary](causes.md#what-is-ordinary) counts
towards that. A report gives the options that cure it, with values from the run.
)";
  for (const FindingKind* kind : runtimes::all_findings()) {
    page += fmt::format("\n## `{}`\n\n{}.{}\n\n- **Sign:** {}\n- **Cause:** {}\n- **Remedy:** {}\n", kind->code,
                        kind->title, kind->role == Role::risk ? " This is a risk." : "", kind->found_when, kind->cause,
                        kind->usual_cure);
  }
  return page;
}

}  // namespace gcmeter::analysis
