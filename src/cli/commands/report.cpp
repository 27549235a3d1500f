#include "output/text/report.hpp"

#include "app/files/read_files.hpp"
#include "cli/commands.hpp"
#include "cli/outputs.hpp"
#include "cli/status_line.hpp"

namespace gcmeter::cli {

int execute(const ReportOptions& options) {
  std::vector<std::string> inputs = options.files;
  inputs.insert(inputs.end(), options.requests.paths.begin(), options.requests.paths.end());
  Outputs outputs{Outputs::For::profile, options.outputs, inputs};
  StatusLine status;
  const model::Profile profile =
      app::report_with_requests(options.files, status.shown_for(outputs.query(options.query)), options.requests);
  status.clear();
  or_throw(outputs.write(profile));
  if (!options.outputs.use_standard_output()) or_throw(print(output::profile_text(profile, options.outputs.all)));
  return done;
}

}  // namespace gcmeter::cli
