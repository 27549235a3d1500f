#include "analysis/diagnose/diagnose.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/diagnose/causes.hpp"
#include "analysis/diagnose/collections.hpp"
#include "analysis/diagnose/finding_kind.hpp"
#include "analysis/live/sample_history.hpp"
#include "runtimes/runtime.hpp"

namespace gcmeter::analysis {
namespace {

std::vector<const FindingKind*> finding_kinds() {
  std::vector<const FindingKind*> kinds{
#define GCMETER_FINDING(code) &findings::code,
#include "finding_list.inc"
#undef GCMETER_FINDING
  };
  std::ranges::sort(kinds, {}, &FindingKind::order);
  return kinds;
}

void name_the_culprit(FindingKind::Culprit culprit, const model::Run& run, Found& found) {
  constexpr double least_share = 0.1;
  constexpr double least_spread = 0.3;
  const bool is_skewed = std::ranges::count(run.warnings, "heavy_sample", &model::Warning::code) > 0;
  if (culprit == FindingKind::Culprit::allocator && !run.allocation_sites.empty() && !is_skewed) {
    const model::AllocationSite& site = run.allocation_sites.front();
    const double share = static_cast<double>(site.bytes) / std::max(model::bytes_of(run.allocation_sites), 1.0);
    if (share < least_share) return;
    found.add("{site_share} of the sampled allocation is {site_class}, from {site}.",
              {{"site_share", share}, {"site_class", site.type}, {"site", site.method}});
  }
  if (culprit == FindingKind::Culprit::leak && !run.leak_suspects.empty()) {
    const model::LeakSuspect& suspect = run.leak_suspects.front();
    if (suspect.spread < least_spread) return;
    found.add("The likeliest leak is {leak_class}, from {leak_site}: {leak_samples} sampled objects are still alive.",
              {{"leak_class", suspect.type}, {"leak_site", suspect.method}, {"leak_samples", suspect.samples}});
  }
}

void add_finding(const FindingKind& kind, Found found, model::Run& run) {
  if (run.subject.runtime != model::Runtime::hotspot) found.options.clear();
  name_the_culprit(kind.culprit, run, found);
  const std::string remedy = found.remedy.empty() ? kind.remedy_for(run) : model::sentence(found.remedy, found.facts);
  for (model::Stop& stop : run.worst_stops) {
    if (!found.is_shown_by || !found.is_shown_by(stop)) continue;
    // The remedy for the run has numbers, and knows more than one stop can show.
    if (stop.findings.empty() && stop.cause == model::Cause::gc_work) stop.remedy = remedy;
    stop.findings.emplace_back(kind.code);
  }
  run.findings.push_back({std::string{kind.code}, found.title.empty() ? std::string{kind.title} : found.title,
                          model::sentence(found.evidence, found.facts), remedy, found.cost, std::move(found.facts),
                          std::move(found.options)});
}

void rank_findings(std::vector<model::Finding>& all, const model::Run& run) {
  const std::vector<const FindingKind*> kinds = finding_kinds();
  std::ranges::stable_sort(all, std::greater{}, [&](const model::Finding& finding) {
    const auto kind = std::ranges::find(kinds, finding.code, &FindingKind::code);
    const bool is_ordinary = kind == kinds.end() || !(*kind)->weight;
    return std::pair{is_ordinary ? FindingKind::Weight::ordinary : (*kind)->weight(run), finding.cost};
  });
}

/// Empty if the run has it.
std::string_view what_is_lacking(FindingKind::Needs needs, const model::Run& run) {
  const bool has_paused = run.pauses && run.pauses->count != 0;
  const auto has_cpu = [](const model::Stop& stop) {
    return std::ranges::any_of(stop.pauses, [](const model::Stop::Pause& pause) { return pause.cpu.has_value(); });
  };
  const auto is_inner = [](const model::Phase& phase) { return phase.path.size() > 1; };
  const WallTime paused = run.pauses ? run.pauses->total.value_or(WallTime{}) : WallTime{};
  using enum FindingKind::Needs;
  if (needs == safepoints && !(run.safepoints && run.safepoints->max_stopped) &&
      run.subject.runtime == model::Runtime::hotspot)
    return "It needs the safepoints, as from -Xlog:safepoint.";
  if (needs == phases && has_paused && std::ranges::none_of(run.phases, is_inner))
    return "It needs the phases of the pauses, as from -Xlog:gc*.";
  if (needs == cpu_of_pauses && has_paused && !run.cpu && std::ranges::none_of(run.worst_stops, has_cpu))
    return "It needs the CPU time of the pauses, as from -Xlog:gc* or `gcmeter run`.";
  if (needs == a_watched_process && !run.cpu) return "It needs a process that gcmeter watched.";
  if (needs == stalls && model::traits_of(run.subject.collector).is_concurrent && !run.stalls)
    return "It needs the stalls, as from -Xlog:gc*.";
  if (needs == length && run.wall < settled_run && share_of_run(run, paused) >= model::notable_pause_share)
    return "The run is too short to judge.";
  return "";
}

}  // namespace

void diagnose(model::Run& run) {
  if (run.is_abridged) return;
  join_activity(run);
  runtimes::runtime_of(run.subject).complete_settings(run);
  for (model::Stop& stop : run.worst_stops) {
    place(stop, run);
    if (!stop.cause) explain_stop(stop, run);
  }
  if (run.cycle) {
    for (model::Stop& stop : run.cycle->stops) {
      place(stop, run);
      explain_stop(stop, run);
    }
  }
  if (any_note(run.warnings, &model::NoteTraits::forbids_findings)) return;
  const bool is_hotspot = run.subject.runtime == model::Runtime::hotspot;
  for (const FindingKind* kind : finding_kinds()) {
    if (has_finding(run, *kind) || (!is_hotspot && !kind->suits_any_runtime && kind->order < FindingKind::first_effect))
      continue;
    if (std::optional<Found> found = kind->find(run)) add_finding(*kind, std::move(*found), run);
  }
  run.trends = {};
  rank_findings(run.findings, run);
}

void gather_findings(model::Profile& profile) {
  std::vector<model::Finding> all;
  for (std::size_t i = 0; i < profile.runs.size(); ++i) {
    const model::Run& run = profile.runs[i];
    if (run.may_repeat && !run.out_of_memory) continue;
    std::string which =
        run.subject.pid ? fmt::format("In process {}", *run.subject.pid) : fmt::format("In run {}", i + 1);
    which += run.subject.origin ? fmt::format(" ({}): ", *run.subject.origin) : ": ";
    for (const model::Finding& finding : run.findings) {
      all.emplace_back(finding).evidence.insert(0, which);
      all.back().run = i;
    }
  }
  rank_findings(all, profile.total);
  profile.total.findings.clear();
  for (model::Finding& finding : all) {
    if (std::ranges::count(profile.total.findings, finding.code, &model::Finding::code) == 0)
      profile.total.findings.push_back(std::move(finding));
  }
}

std::vector<std::string_view> finding_codes() {
  std::vector<std::string_view> codes;
  for (const FindingKind* kind : finding_kinds()) codes.push_back(kind->code);
  std::ranges::sort(codes);
  return codes;
}

std::map<std::string_view, std::string_view> findings_out_of_sight(const model::Run& run) {
  std::map<std::string_view, std::string_view> reasons;
  for (const FindingKind* kind : finding_kinds()) {
    if (const std::string_view reason = what_is_lacking(kind->needs, run); !reason.empty())
      reasons[kind->code] = reason;
  }
  return reasons;
}

std::string findings_reference() {
  std::string page = R"(# Findings

<!-- Generated by scripts/generate, from src/analysis/diagnose/findings. -->

A finding is something about a run that its owner should act on. A report opens with the weightiest and ends with them all, and a
[profile](profile.md) has them in `findings` under these codes. The codes are stable, and the sentences may change.

Pauses *matter* where they take 0.5% of the run, or one of them takes half a second.

| Code | Title | When it is found |
|---|---|---|
)";
  std::vector<const FindingKind*> kinds = finding_kinds();
  std::ranges::sort(kinds, {}, &FindingKind::code);
  for (const FindingKind* kind : kinds)
    page += fmt::format("| `{}` | {} | {} |\n", kind->code, kind->title, kind->found_when);
  return page;
}

}  // namespace gcmeter::analysis
