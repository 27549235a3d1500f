#include <fmt/format.h>

#include "core/text.hpp"
#include "output/text/sections.hpp"
#include "output/text/words.hpp"

namespace gcmeter::output {
namespace {

std::string options_line(const model::Finding& finding) {
  if (!finding.environment.empty())
    return core::printable(fmt::format("export {}", fmt::join(finding.environment, " ")));
  return core::printable(finding.launcher ? finding.launcher->line
                                          : fmt::format("{}", fmt::join(finding.options, " ")));
}

}  // namespace

std::string verdict_text(const model::Profile& profile) {
  const model::Run& total = profile.total;
  const model::Diagnosis& diagnosis = total.diagnosis;
  // A process that has no collector gets its CPU table, and no verdict on GC.
  if (!diagnosis.verdict ||
      (diagnosis.findings.empty() && !total.costs && !total.heap && !total.contents && !(total.cpu && total.cpu->gc)))
    return "";
  const std::string& words = diagnosis.verdict->text;
  const std::string options = diagnosis.findings.empty() ? "" : options_line(diagnosis.findings.front());
  if (options.empty())
    return wrap("Verdict: ", diagnosis.findings.empty() ? words : words + ' ' + diagnosis.findings.front().remedy) +
           '\n';
  // A line to paste is never wrapped.
  const std::optional<model::LauncherLine>& launcher = diagnosis.findings.front().launcher;
  std::string where = launcher ? launcher->where : "after its own options";
  if (!diagnosis.findings.front().environment.empty()) where = "to the script that starts it";
  return wrap("Verdict: ", words + " Add this " + where + ':') + "         " + options + "\n\n";
}

std::string findings_text(const model::Run& run, bool all, bool lacks_verdict) {
  constexpr std::size_t few = 3;
  const std::vector<model::Finding>& findings = run.diagnosis.findings;
  if (findings.empty()) return "";
  std::string text = "\nFindings\n";
  const std::size_t shown = all ? findings.size() : std::min(findings.size(), few);
  for (std::size_t i = 0; i < shown; ++i) {
    const model::Finding& finding = findings[i];
    text += wrap(fmt::format("{}. ", i + 1), finding.title + '.') + wrap("   ", finding.evidence);
    const bool is_as_above =
        i > 0 && !options_line(finding).empty() && options_line(finding) == options_line(findings[i - 1]);
    const bool has_options = !options_line(finding).empty();
    // The verdict has the options of the first, or its remedy if it has none.
    const bool is_in_verdict = i == 0 && !lacks_verdict;
    if (has_options || !is_in_verdict) text += wrap("   Remedy: ", is_as_above ? "The same." : finding.remedy);
    if (has_options && !is_in_verdict && !is_as_above) text += "   Options: " + options_line(finding) + '\n';
  }
  return shown < findings.size() ? text + fmt::format("--all shows {} more.\n", findings.size() - shown) : text;
}

}  // namespace gcmeter::output
