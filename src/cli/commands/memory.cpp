#include "app/watch/measure_process.hpp"
#include "cli/commands.hpp"
#include "cli/outputs.hpp"
#include "output/text/report.hpp"

namespace gcmeter::cli {

int execute(const MemoryOptions& options) {
  Outputs outputs{Outputs::For::profile, options.outputs};
  app::measure_process(options.pid, options.windows, {}, outputs.query(), [&](const model::Profile& profile) {
    const auto written = outputs.write(profile);
    if (!options.outputs.use_standard_output()) or_throw(print(output::memory_text(profile)));
    or_throw(written);
  });
  return done;
}

}  // namespace gcmeter::cli
