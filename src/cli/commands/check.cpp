#include "app/files/check_files.hpp"
#include "cli/commands.hpp"
#include "cli/outputs.hpp"
#include "output/compare/gate_text.hpp"

namespace gcmeter::cli {

int execute(const CheckOptions& options) {
  const auto result = app::check_files(options.candidate, options.baseline, options.rules);
  if (!result) return status_of(tl::unexpected{result.error()});
  for (const std::string& warning : result->warnings) complain("warning: " + warning);
  if (const auto printed = print(output::gate_text(*result)); !printed) return status_of(printed);
  if (result->verdict == model::Verdict::pass) return done;
  return result->verdict == model::Verdict::fail ? gate_failed : inconclusive;
}

}  // namespace gcmeter::cli
