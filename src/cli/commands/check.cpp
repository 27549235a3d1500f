#include "app/files/check_files.hpp"
#include "cli/commands.hpp"
#include "cli/outputs.hpp"
#include "output/compare/gate_text.hpp"

namespace gcmeter::cli {

int execute(const CheckOptions& options) {
  std::vector<std::string> inputs = options.candidate;
  inputs.insert(inputs.end(), options.baseline.begin(), options.baseline.end());
  auto outputs = SheetOutputs::claim(options.files, inputs);
  if (!outputs) return status_of(tl::unexpected{outputs.error()});
  const auto result = app::check_files(options.candidate, options.baseline, options.rules, options.query);
  if (!result) return status_of(tl::unexpected{result.error()});
  for (const std::string& warning : result->warnings) complain("warning: " + warning);
  Documents documents = documents_of(output::gate_sheet(*result), output::gate_json(*result));
  documents.text = output::gate_text(*result);
  if (const auto written = outputs->write(documents); !written) return status_of(written);
  if (result->verdict == model::Verdict::pass) return done;
  return result->verdict == model::Verdict::fail ? gate_failed : inconclusive;
}

}  // namespace gcmeter::cli
