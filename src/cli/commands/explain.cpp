#include "output/text/explain.hpp"

#include <fmt/chrono.h>

#include <algorithm>

#include "app/files/read_files.hpp"
#include "cli/commands.hpp"
#include "cli/outputs.hpp"
#include "cli/times.hpp"
#include "core/text.hpp"
#include "output/text/report.hpp"
#include "output/text/words.hpp"

namespace gcmeter::cli {
namespace {

std::string title(const model::Profile& profile, std::size_t run) {
  if (profile.runs.size() < 2 || run >= profile.runs.size())
    return output::wrap("", output::heading(profile.total)) + '\n';
  return output::wrap(
             "", fmt::format("{}, run {} of {}", output::heading(profile.runs[run]), run + 1, profile.runs.size())) +
         '\n';
}

std::string zone_text(const model::Focus& focus) {
  if (!focus.zone_is_assumed || !focus.span.from) return "";
  if (!focus.is_daily)
    return output::wrap("", fmt::format("That time is taken as {}.", in_local_zone(focus.span.from->ns)));
  return output::wrap("", fmt::format("That time is taken to be in this machine's zone, {:%Z (%z)}.",
                                      fmt::localtime(std::time(nullptr))));
}

std::string notes_text(const std::vector<model::Warning>& notes) {
  std::string text;
  for (const model::Warning& note : notes) text += output::note_text(note);
  return text;
}

std::string no_stop_text(const model::Profile& profile, const model::Answer& answer) {
  std::string words =
      answer.state == model::Answer::State::not_gc ? "No stop then: it was not GC." : "No stop was recorded then.";
  if (!answer.stops.empty()) {
    words += fmt::format(" The nearest is {} away, and took {}.", core::duration_text(answer.distance.ns()),
                         core::duration_text(answer.stops.front().stopped.ns()));
  }
  std::string text = output::wrap("", words) + notes_text(answer.lacking);
  for (const model::Run& run : profile.runs)
    text += output::fact(&run == profile.runs.data() ? "Recorded" : "", output::heading(run));
  return text;
}

/// What has to be said before a stop that lies outside the focus.
std::string nearest_text(const model::Answer& answer, const model::Focus& focus, bool was_saved) {
  const std::string_view among = was_saved ? " among the longest, which are all that a profile keeps" : "";
  const std::string away = core::duration_text(answer.distance.ns());
  if (!focus.takes_the_nearest) throw InputError{"no stop lies in that time{}. The nearest is {} away", among, away};
  return output::wrap("", fmt::format("No stop covers that time{}. This is the nearest, {} away.", among, away)) + '\n';
}

/// Notes each JVM that did not exit in order, since that may explain more than any stop.
std::string endings_text(const model::Profile& profile) {
  std::string text;
  for (const model::Run& run : profile.runs) {
    const model::Ending ending = run.ending.value_or(model::Ending::exited);
    if (ending != model::Ending::exited && ending != model::Ending::killed_for_memory)
      text += output::note_text({"", fmt::format("Process {} {}, later in this record.", run.subject.pid.value_or(0),
                                                 output::ending_text(ending))});
  }
  return text;
}

/// Allocation stalls are named beside a stop, since they may hurt far more.
std::string stalls_note(const model::Run& run) {
  const auto found = std::ranges::find(run.diagnosis.findings, "allocation_stalls", &model::Finding::code);
  return found == run.diagnosis.findings.end() ? ""
                                               : '\n' + output::note_text({"", found->title + ". " + found->evidence});
}

std::string explain_stop(const model::Profile& profile, const model::Answer& answer, std::size_t rank,
                         const std::optional<model::Focus>& focus) {
  using State = model::Answer::State;
  const std::vector<model::Stop>& stops = answer.stops;
  const std::string zone = focus ? zone_text(*focus) : "";
  if (answer.state == State::not_gc || answer.state == State::unknown)
    return zone + no_stop_text(profile, answer) + endings_text(profile);
  if (profile.total.worst_stops.empty())
    throw InputError{
        "there is no single stop in this input. Stops need a GC log, a recording, or a profile made from one"};
  if (stops.empty())
    throw InputError{
        "this input lacks that clock. A date needs the time decorator, and a time such as 90s the uptime decorator"};
  const std::string preface =
      focus && answer.state == State::nearest_only ? nearest_text(answer, *focus, profile.was_saved) : "";
  if (rank > 1 && stops.size() == 1) throw InputError{"--stop {}: only one stop is known", rank};
  if (rank > stops.size()) throw InputError{"--stop {}: only the {} longest stops are known", rank, stops.size()};
  const model::Stop& stop = stops[rank - 1];
  const auto index = static_cast<std::size_t>(stop.run.value_or(0));
  const model::Run& run = profile.runs.size() < 2 ? profile.total : profile.runs[index];
  std::string notes = profile.recorded_focus ? notes_text(answer.lacking) + endings_text(profile) : "";
  for (const model::Warning& warning : run.warnings) {
    if (profile.recorded_focus && (warning.code == "no_phases" || warning.code == "stop_unfinished"))
      notes += output::note_text(warning);
  }
  return zone + title(profile, index) + preface + output::stop_text(stop) +
         output::stops_list(focus ? "The stops then" : "The longest stops", stops) + stalls_note(run) +
         (notes.empty() ? "" : '\n' + notes);
}

/// A saved profile has only those stops of a cycle that are among its worst.
model::Cycle cycle_of(const model::Run& run, std::int64_t gc_id) {
  if (run.cycle) return *run.cycle;
  model::Cycle cycle;
  std::ranges::copy_if(run.worst_stops, std::back_inserter(cycle.stops), [&](const model::Stop& stop) {
    return std::ranges::count(stop.pauses, gc_id, &model::Stop::Pause::gc_id) > 0;
  });
  for (model::Stop& stop : cycle.stops) place(stop, run);
  std::ranges::sort(cycle.stops, {}, &model::Stop::start);
  return cycle;
}

std::string explain_cycle(const model::Profile& profile, std::int64_t gc_id) {
  std::vector<std::string> texts;
  for (std::size_t i = 0; i < profile.runs.size(); ++i) {
    const model::Cycle cycle = cycle_of(profile.runs[i], gc_id);
    if (cycle.stops.empty() && cycle.concurrent.empty()) continue;
    texts.push_back(title(profile, i) + output::cycle_text(cycle, gc_id));
    if (profile.runs[i].cycle) continue;
    texts.back() += '\n' + output::note_text({"",
                                              "A profile keeps only the longest stops. Any others of this cycle, and "
                                              "its concurrent phases, need the original log or recording."});
  }
  if (!texts.empty()) return fmt::format("{}", fmt::join(texts, "\n\n"));
  if (profile.was_saved)
    throw InputError{
        "GC({}) is not among the longest stops, which are all that a profile keeps. Give the original log or recording",
        gc_id};
  const bool has_ids = std::ranges::any_of(profile.total.worst_stops, [](const model::Stop& stop) {
    return !stop.pauses.empty() && stop.pauses.front().gc_id;
  });
  if (has_ids || !profile.total.subject.has_legacy_log) throw InputError{"there is no GC({}) in this input", gc_id};
  throw InputError{"this log does not number its collections, which needs -XX:+PrintGCID. Choose a stop with --stop N"};
}

}  // namespace

int execute(const ExplainOptions& options) {
  const auto [profile, answer] = app::explain_files(options.files, options.query);
  if (options.query.gc_id) return status_of(print(explain_cycle(profile, *options.query.gc_id)));
  const auto& focus = profile.recorded_focus ? profile.recorded_focus : options.query.focus;
  std::string kills;
  for (const model::Run& run : profile.runs) kills += output::kill_text(run);
  const bool has_only_kills = !kills.empty() && !focus && profile.total.worst_stops.empty();
  return status_of(print(kills + (has_only_kills ? "" : explain_stop(profile, answer, options.rank, focus))));
}

}  // namespace gcmeter::cli
