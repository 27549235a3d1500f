#include "analysis/diagnose/verdict.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "findings/finding_kind.hpp"
#include "model/metric.hpp"
#include "model/vocabulary.hpp"

namespace gcmeter::analysis {
namespace {

using enum model::Health;
using model::NoteTraits;
using model::Run;

/// A JVM takes no longer than this to start.
constexpr WallTime start_up{std::chrono::seconds{1}};

std::string time_text(WallTime time) {
  return core::duration_text(time.ns());
}

bool has_source(const Run& run, model::SourceKind kind) {
  return std::ranges::count(run.sources, kind, &model::Source::kind) > 0;
}

std::optional<double> stopped_share(const Run& run) {
  return run.costs && run.wall ? core::ratio(run.costs->stopped, *run.wall) : std::nullopt;
}

model::RunVerdict for_finding(const model::Finding& first, const Run& run, std::string_view which) {
  std::string text = fmt::format("{}{}.", first.title, which);
  if (first.cost <= WallTime{}) return {unwell, text};
  const auto share = core::ratio(first.cost, run.wall.value_or(WallTime{}));
  text += fmt::format(" That cost {}{}.", time_text(first.cost),
                      share >= 0.001 && share <= 1 ? fmt::format(", {}% of the run", core::percent(share)) : "");
  if (const std::string high = high_share_of_a_short_run(run);
      !high.empty() && share < stopped_share(run).value_or(0) / 4)
    text += fmt::format(" {} in all, but the run is too short to judge that.", high);
  return {unwell, text};
}

/// Stops leave out most of what a concurrent collector costs, so an all-clear says when that may be much.
std::string busy_cycles_text(const Run& run) {
  constexpr double least_share = 0.25;
  const auto share = core::ratio(model::time_in_cycles(run), run.wall.value_or(WallTime{}));
  if (!model::traits_of(run.subject.collector).is_concurrent || share < least_share) return "";
  return fmt::format(" Its cycles also used CPU beside the application, for {}% of the time.",
                     core::percent(std::min(share.value_or(0), 1.0)));
}

model::RunVerdict all_clear(const Run& run) {
  if (run.worst_stops.empty()) return {healthy, "Healthy. Nothing stands out."};
  const auto share = stopped_share(run);
  return {healthy,
          fmt::format("Healthy. Nothing stands out. {} longest stop took {}.{}",
                      share ? fmt::format("It was stopped for {}% of the time, and the", core::percent(share)) : "The",
                      time_text(run.worst_stops.front().stopped), busy_cycles_text(run))};
}

std::string why_no_stop_is_shown(const Run& run) {
  if (any_note(run.warnings, &NoteTraits::forbids_findings))
    return "These figures may be of several JVMs, so nothing can be concluded.";
  const bool has_figures = run.pauses || run.safepoints || run.heap || (run.cpu && run.cpu->gc);
  if (!has_figures && run.contents)
    return run.contents->text + " Whether that is a leak, and what GC costs, takes a GC log of the same JVM.";
  if (std::string why = why_nothing_passes(run); !why.empty()) return why;
  if (!has_figures) return "There are no GC figures to judge.";
  if (!run.pauses || (!run.pauses->max && run.pauses->count != 0)) {
    return "There are only sums, which cannot show a long stop or a leak. Single stops need a log, a recording or "
           "`gcmeter stat --duration`.";
  }
  return "";
}

/// What else the input lacks, whatever its length.
std::string why_figures_are_lacking(const Run& run, std::span<const model::Budget> goals) {
  if (std::string why = why_stops_may_be_unseen(run); !why.empty()) return why;
  if (run.ending == model::Ending::ended)
    return "The process ended, and nothing shows whether it did so in order. Look at its last output.";
  if (model::traits_of(run.subject.collector).is_concurrent && !run.stalls && run.triggers.empty() &&
      !has_source(run, model::SourceKind::gclog))
    return "Nothing stands out in its stops. Allocation stalls were not seen, and need a log.";
  if (!run.wall) return "The input has no times, so the share of its stops is unknown. The notes say how to add them.";
  for (const model::Budget& goal : goals) {
    if (!goal.metric->of(run))
      return fmt::format("The goal for {} cannot be checked. It needs {}.", goal.metric->name, goal.metric->needs);
  }
  return "";
}

std::string why_too_short(const Run& run, bool has_its_start) {
  if (has_its_start || run.wall >= model::settled_run) return "";
  return fmt::format(
      "Too short to judge. Nothing stands out in these {}, but they are only a part of the run. It takes {}.",
      time_text(run.wall.value_or(WallTime{})), time_text(model::settled_run));
}

std::string name_of(const model::Profile& profile, std::size_t index) {
  const Run& run = profile.runs.at(index);
  const auto file = run.sources.empty() ? std::nullopt : run.sources.front().file;
  const std::string name = run.subject.name.value_or(run.subject.origin.value_or(file.value_or("")));
  return fmt::format("run {} of {}{}", index + 1, profile.runs.size(), name.empty() ? "" : " (" + name + ')');
}

/// What keeps a profile with no findings from being healthy, beyond the verdicts on its runs.
std::string why_whole_is_unjudged(const model::Profile& profile) {
  if (profile.command && profile.command->failed())
    return fmt::format("The command failed with status {}. Nothing in its GC figures says why.",
                       profile.command->exit_status);
  // The run's own reason says more.
  if (profile.runs.size() == 1 &&
      profile.runs.front().diagnosis.verdict.value_or(model::RunVerdict{}).state == unjudged)
    return "";
  for (const model::Warning& note : profile.total.warnings) {
    const NoteTraits traits = model::NoteKind::traits_of(note);
    if (traits.may_hide_a_jvm || traits.file_is_cut || traits.leaves_time_unseen)
      return "Nothing stands out in what was seen, which may not be all. The notes say why.";
  }
  return "";
}

}  // namespace

std::string high_share_of_a_short_run(const Run& run) {
  if (!run.wall || *run.wall >= model::settled_run) return "";
  const auto cpu = run.cpu && run.cpu->gc ? core::ratio(*run.cpu->gc, run.cpu->process) : std::nullopt;
  if (cpu >= findings::notable_gc_share) return fmt::format("GC took {}% of the CPU time", core::percent(cpu));
  const auto stopped = stopped_share(run);
  return stopped >= findings::notable_stopped_share ? fmt::format("Stops took {}% of the time", core::percent(stopped))
                                                    : "";
}

std::string why_nothing_passes(const Run& run) {
  if (run.ending == model::Ending::killed || run.ending == model::Ending::killed_for_memory)
    return "The process was killed or crashed, and its GC figures do not say why. Look at its last output.";
  const bool was_counted = has_source(run, model::SourceKind::proc) || has_source(run, model::SourceKind::hsperfdata);
  if (run.pauses && run.pauses->count == 0 && !was_counted && run.cycle_kinds.empty() && run.wall < start_up)
    return "The input shows only the start of the process, with no collection. Give the rest of it, or one of a longer "
           "run.";
  return "";
}

std::string why_stops_may_be_unseen(const Run& run) {
  if (std::string why = why_no_stop_is_shown(run); !why.empty()) return why;
  if ((run.pauses && run.pauses->bound == model::Bound::lower) || any_note(run.warnings, &NoteTraits::file_is_cut))
    return "Nothing stands out in the stops that were seen, which may not be all. The notes say why.";
  return "";
}

model::RunVerdict verdict_on(const Run& run, std::span<const model::Finding> found, bool has_its_start,
                             std::span<const model::Budget> goals) {
  if (!found.empty()) return for_finding(found.front(), run, "");
  // Whatever else the input lacks, a high share must not be told as "nothing stands out".
  if (const std::string high = high_share_of_a_short_run(run); !high.empty() && why_no_stop_is_shown(run).empty())
    return {unjudged, fmt::format("Too short to judge. {}, which would be a finding in a run of {}.", high,
                                  time_text(model::settled_run))};
  std::string why = why_figures_are_lacking(run, goals);
  const auto uptime = run.fingerprint.uptime_at_start;
  if (why.empty()) why = why_too_short(run, has_its_start || (uptime && *uptime < start_up));
  return why.empty() ? all_clear(run) : model::RunVerdict{unjudged, why};
}

model::RunVerdict verdict_on(const model::Profile& profile) {
  const Run& total = profile.total;
  if (const auto& found = total.diagnosis.findings; !found.empty()) {
    const auto index = static_cast<std::size_t>(found.front().run.value_or(std::ssize(profile.runs)));
    if (index < profile.runs.size())
      return for_finding(found.front(), profile.runs[index], ", in " + name_of(profile, index));
    return for_finding(found.front(), profile.runs.size() == 1 ? profile.runs.front() : total, "");
  }
  if (profile.runs.empty()) return verdict_on(total, {}, false, {});
  if (const std::string why = why_whole_is_unjudged(profile); !why.empty()) return {unjudged, why};
  if (profile.runs.size() == 1) return profile.runs.front().diagnosis.verdict.value_or(model::RunVerdict{});
  for (std::size_t i = 0; i < profile.runs.size(); ++i) {
    const Run& run = profile.runs[i];
    const model::RunVerdict own = run.diagnosis.verdict.value_or(model::RunVerdict{});
    // The share of a brief run, such as a launcher's, is judged as a part of the whole.
    const bool is_only_brief = !high_share_of_a_short_run(run).empty() && why_figures_are_lacking(run, {}).empty();
    if (own.state != healthy && !is_only_brief)
      return {unjudged, fmt::format("For {}: {}", name_of(profile, i), own.text)};
  }
  if (stopped_share(total) < findings::notable_stopped_share) return all_clear(total);
  return {unjudged, fmt::format("Too short to judge. Stops took {}% of the time, in runs of less than {}.",
                                core::percent(stopped_share(total)), time_text(model::settled_run))};
}

}  // namespace gcmeter::analysis
