#include "output/text/findings.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "model/vocabulary.hpp"
#include "output/text/words.hpp"

namespace gcmeter::output {

namespace {

using Tone = Verdict::Tone;

/// The shares that would be a finding in a longer run.
std::string shares_of_a_short_run(const model::Run& run) {
  const auto cpu = run.cpu && run.cpu->gc ? core::ratio(*run.cpu->gc, run.cpu->process) : std::nullopt;
  const auto paused =
      run.pauses && run.pauses->total && run.wall ? core::ratio(*run.pauses->total, *run.wall) : std::nullopt;
  if (!run.wall || *run.wall >= model::settled_run) return "";
  if (cpu >= model::notable_gc_share) return fmt::format("GC took {}% of the CPU time", core::percent(cpu));
  return paused >= model::notable_pause_share ? fmt::format("Pauses took {}% of the time", core::percent(paused)) : "";
}

Verdict without_findings(const model::Run& run) {
  if (any_note(run.warnings, &model::NoteTraits::forbids_findings))
    return {Tone::undecided, "These figures may be of several JVMs, so nothing can be concluded."};
  if (const std::string shares = shares_of_a_short_run(run); !shares.empty()) {
    return {Tone::undecided, fmt::format("Too short to judge. {}, which would be a finding in a run of {}.", shares,
                                         core::duration_text(model::settled_run.ns()))};
  }
  if (run.pauses && run.pauses->bound == model::Bound::lower && run.pauses->max)
    return {Tone::undecided, "Nothing stands out in the stops that were seen, which may not be all."};
  if (run.worst_stops.empty()) {
    if (run.pauses && run.pauses->count == 0) return {Tone::healthy, "Healthy. Nothing stands out."};
    const bool has_sums = run.pauses || run.heap || (run.cpu && run.cpu->gc);
    return {Tone::undecided, has_sums ? "Nothing stands out in these sums. Single stops were not seen." : ""};
  }
  const auto is_of_a_log = [](const model::Source& source) { return source.kind == model::SourceKind::gclog; };
  if (model::traits_of(run.subject.collector).is_concurrent && !run.stalls && run.triggers.empty() &&
      std::ranges::none_of(run.sources, is_of_a_log))
    return {Tone::undecided, "Nothing stands out in its stops. Allocation stalls were not seen, and need a log."};
  const model::Stop& longest = run.worst_stops.front();
  std::string cause{model::word_for(longest.cause.value_or(model::Cause::unknown))};
  if (longest.cause == model::Cause::gc_work) cause = "GC work";
  std::ranges::replace(cause, '_', ' ');
  return {Tone::healthy, fmt::format("Healthy. Nothing stands out. The longest stop took {}, and its cause is {}.",
                                     core::duration_text(longest.stopped.ns()), cause)};
}

std::string options_line(const model::Finding& finding) {
  return finding.options ? core::printable(fmt::format("{}", fmt::join(*finding.options, " "))) : "";
}

}  // namespace

Verdict verdict_on(const model::Run& run, std::span<const model::Run> runs) {
  if (run.findings.empty()) return without_findings(run);
  const model::Finding& first = run.findings.front();
  Verdict verdict{Tone::wrong, first.title, options_line(first)};
  const auto index = static_cast<std::size_t>(first.run.value_or(std::ssize(runs)));
  const model::Run& own = index < runs.size() ? runs[index] : run;
  if (&own != &run) verdict.words += fmt::format(", in run {} of {} ({})", index + 1, runs.size(), heading(own));
  verdict.words += '.';
  if (first.cost > WallTime{}) {
    const auto share = core::ratio(first.cost, own.wall.value_or(WallTime{}));
    verdict.words +=
        fmt::format(" That cost {}{}.", core::duration_text(first.cost.ns()),
                    share >= 0.001 && share < 1 ? fmt::format(", {}% of the run", core::percent(share)) : "");
  }
  const WallTime paused = own.pauses ? own.pauses->total.value_or(WallTime{}) : WallTime{};
  const std::string shares = shares_of_a_short_run(own);
  if (!shares.empty() && first.cost > WallTime{} && first.cost.ns() < paused.ns() / 4)
    verdict.words += fmt::format(" {} in all, but the run is too short to judge that.", shares);
  if (first.options)
    verdict.words += verdict.options.empty() ? " The findings say what to do." : " Add this after its own options:";
  return verdict;
}

Verdict verdict_on(const model::Profile& profile) {
  Verdict verdict = verdict_on(profile.total, profile.runs);
  if (verdict.tone != Tone::healthy || !profile.command || !profile.command->failed()) return verdict;
  return {Tone::undecided, fmt::format("The command failed with status {}. Nothing in its GC figures says why.",
                                       profile.command->exit_status)};
}

std::string verdict_text(const model::Profile& profile) {
  const Verdict verdict = verdict_on(profile);
  if (verdict.words.empty()) return "";
  // A line to paste is never wrapped.
  return wrap("Verdict: ", verdict.words) + (verdict.options.empty() ? "" : "         " + verdict.options + '\n') +
         '\n';
}

std::string findings_text(const model::Run& run, bool all) {
  constexpr std::size_t few = 3;
  if (run.findings.empty()) return "";
  std::string text = "\nFindings\n";
  const std::size_t shown = all ? run.findings.size() : std::min(run.findings.size(), few);
  for (std::size_t i = 0; i < shown; ++i) {
    const model::Finding& finding = run.findings[i];
    text += wrap(fmt::format("{}. ", i + 1), finding.title + '.') + wrap("   ", finding.evidence);
    const bool is_as_above = i > 0 && !options_line(finding).empty() && finding.options == run.findings[i - 1].options;
    text += wrap("   Remedy: ", is_as_above ? "The same." : finding.remedy);
    // Those of the first are in the verdict.
    if (i > 0 && !is_as_above && !options_line(finding).empty()) text += "   Options: " + options_line(finding) + '\n';
  }
  return shown < run.findings.size() ? text + fmt::format("--all shows {} more.\n", run.findings.size() - shown) : text;
}

}  // namespace gcmeter::output
