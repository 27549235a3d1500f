#include "analysis/compare/services.hpp"
#include "analysis/diagnose/conclude.hpp"
#include "analysis/moment/answer.hpp"
#include "analysis/requests/join.hpp"
#include "app/files/read_files.hpp"
#include "app/files/recorded_files.hpp"
#include "app/files/report_inputs.hpp"
#include "model/sums.hpp"

namespace gcmeter::app {

model::Profile report_files(std::span<const std::string> paths, model::Query query) {
  std::vector<model::Warning> warnings;
  std::vector<sources::input::Input> inputs = sources::input::find_inputs(files_at(paths), warnings);
  const bool focus_was_recorded = choose_recorded_files(inputs, query, warnings);
  model::Profile profile = combine(read_inputs(inputs, query), query.goals);
  if (focus_was_recorded) profile.recorded_focus = query.focus;
  append_new(profile.total.warnings, warnings);
  analysis::conclude(profile);
  return profile;
}

model::Profile report_with_requests(std::span<const std::string> paths, model::Query query,
                                    const model::RequestFiles& requests) {
  if (requests.paths.empty()) return report_files(paths, std::move(query));
  const model::RequestLog log = read_requests(requests);
  query.tracks_stops = true;
  model::Profile profile = report_files(paths, query);
  analysis::add_requests(profile, log, query);
  return profile;
}

model::Sizing size_files(std::span<const std::string> paths, model::Query query, const model::SizeRequest& request) {
  query.keeps_every_run = true;
  const model::Profile profile = report_files(paths, query);
  model::Sizing sizing{
      analysis::size_services(profile.runs.empty() ? std::span{&profile.total, 1} : profile.runs, request)};
  for (const model::Warning& note : profile.total.warnings) {
    const model::NoteTraits traits = model::NoteKind::traits_of(note);
    if (traits.concerns_a_gate || traits.file_is_cut) sizing.notes.push_back(note.message);
  }
  return sizing;
}

std::pair<model::Profile, model::Answer> explain_files(std::span<const std::string> paths, const model::Query& query) {
  model::Profile profile = report_files(paths, query);
  model::Answer answer = analysis::answer_for(profile, query.focus);
  return {std::move(profile), std::move(answer)};
}

}  // namespace gcmeter::app
