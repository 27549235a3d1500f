#include "app/files/read_files.hpp"
#include "cli/commands.hpp"
#include "cli/outputs.hpp"

namespace gcmeter::cli {

int execute(const CheckOptions& options) {
  std::vector<std::string> inputs = options.candidate;
  inputs.insert(inputs.end(), options.baseline.begin(), options.baseline.end());
  Outputs outputs{Outputs::For::documents, options.outputs, inputs};
  const model::GateResult result = app::check_files(options.candidate, options.baseline, options.rules, options.query);
  for (const std::string& warning : result.warnings) complain("warning: " + warning);
  or_throw(outputs.write(output::documents_of(result)));
  if (result.verdict == model::Verdict::pass) return done;
  return result.verdict == model::Verdict::fail ? gate_failed : inconclusive;
}

}  // namespace gcmeter::cli
