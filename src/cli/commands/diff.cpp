#include "app/files/read_files.hpp"
#include "cli/commands.hpp"
#include "cli/outputs.hpp"

namespace gcmeter::cli {

int execute(const DiffOptions& options) {
  std::vector<std::string> inputs = options.before;
  inputs.insert(inputs.end(), options.after.begin(), options.after.end());
  inputs.insert(inputs.end(), options.request.requests.paths.begin(), options.request.requests.paths.end());
  Outputs outputs{Outputs::For::documents, options.outputs, inputs};
  app::DiffSide before{options.before, options.query};
  app::DiffSide after{options.after, options.query};
  if (options.split) before.query.window.to = after.query.window.from = options.split;
  return status_of(outputs.write(output::documents_of(app::diff_files(before, after, options.request))));
}

}  // namespace gcmeter::cli
