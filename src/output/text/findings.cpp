#include "output/text/findings.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "model/vocabulary.hpp"
#include "output/text/words.hpp"

namespace gcmeter::output {

std::string all_clear(const model::Run& run) {
  if (any_note(run.warnings, &model::NoteTraits::forbids_findings)) return "";
  if (run.pauses && run.pauses->bound == model::Bound::lower && run.pauses->max)
    return "Nothing stands out in the stops that were seen, which may not be all.";
  if (run.worst_stops.empty()) {
    if (run.pauses && run.pauses->count == 0) return "Nothing stands out.";
    const bool has_sums = run.pauses || (run.cpu && run.cpu->gc);
    return has_sums ? "Nothing stands out in these sums. Single stops were not seen." : "";
  }
  const model::Stop& longest = run.worst_stops.front();
  std::string cause{model::word_for(longest.cause.value_or(model::Cause::unknown))};
  if (longest.cause == model::Cause::gc_work) cause = "GC work";
  std::ranges::replace(cause, '_', ' ');
  return fmt::format("Nothing stands out. The longest stop took {}, and its cause is {}.",
                     core::duration_text(longest.stopped.ns()), cause);
}

std::string findings_text(const model::Run& run, bool all) {
  constexpr std::size_t few = 3;
  if (run.findings.empty()) {
    const std::string sentence = all_clear(run);
    return sentence.empty() ? "" : '\n' + wrap("", sentence);
  }
  std::string text = "\nFindings\n";
  const std::size_t shown = all ? run.findings.size() : std::min(run.findings.size(), few);
  for (std::size_t i = 0; i < shown; ++i) {
    const model::Finding& finding = run.findings[i];
    text += wrap(fmt::format("{}. ", i + 1), finding.title + '.') + wrap("   ", finding.evidence) +
            wrap("   Remedy: ", finding.remedy);
  }
  return shown < run.findings.size() ? text + fmt::format("--all shows {} more.\n", run.findings.size() - shown) : text;
}

}  // namespace gcmeter::output
