#include "app/files/read_files.hpp"
#include "cli/commands.hpp"
#include "cli/outputs.hpp"

namespace gcmeter::cli {

int execute(const SizeOptions& options) {
  Outputs outputs{Outputs::For::documents, options.outputs, options.files};
  return status_of(outputs.write(output::documents_of(app::size_files(options.files, options.query, options.request))));
}

}  // namespace gcmeter::cli
