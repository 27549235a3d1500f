#include "sources/profile/migrate.hpp"

#include <algorithm>

#include "model/vocabulary.hpp"

namespace gcmeter::sources::profile {
namespace {

/// Release 0.1 saved advice that can make a program run out of direct memory.
void withdraw_harmful_advice(std::string& remedy) {
  constexpr std::string_view harmful = ", or add -XX:+DisableExplicitGC";
  if (const std::size_t at = remedy.find(harmful); at != std::string::npos) remedy.erase(at, harmful.size());
}

void migrate(model::Run& run) {
  std::vector<model::Finding>& findings = run.diagnosis.findings;
  for (model::Finding& finding : findings) withdraw_harmful_advice(finding.remedy);
  for (model::Stop& stop : run.worst_stops) {
    if (stop.remedy) withdraw_harmful_advice(*stop.remedy);
    // In release 0.1 a stop was evidence for the finding that had the name of its cause.
    const std::string_view cause = model::word_for(stop.cause.value_or(model::Cause::unknown));
    if (stop.findings.empty() && std::ranges::count(findings, cause, &model::Finding::code) > 0)
      stop.findings.emplace_back(cause);
  }
}

}  // namespace

void migrate(model::Profile& profile, std::string_view file) {
  // Only the releases that had no verdict need any of this.
  if (profile.total.diagnosis.verdict) return;
  migrate(profile.total);
  for (model::Run& run : profile.runs) migrate(run);

  // The rest is for release 0.1. Its `compare` did not say which call had saved a profile, so those count as the
  // oldest.
  if (profile.parameters && !profile.saved_by) profile.saved_by.emplace();
  // It said only in the name of the file that a run had timed out.
  if (profile.command && !profile.command->failed() && file.ends_with(".failed.json"))
    profile.command->failure = "compare did not count it";
  // It saved no longest pause where one JVM of several had no log.
  if (profile.runs.size() > 1 && !(profile.total.pauses && profile.total.pauses->max)) {
    model::Run all{.pauses = profile.runs.front().pauses};
    for (const model::Run& run : std::span{profile.runs}.subspan(1)) all.add({.pauses = run.pauses});
    profile.total.pauses = all.pauses;
  }
}

}  // namespace gcmeter::sources::profile
