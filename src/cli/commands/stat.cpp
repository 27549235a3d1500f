#include <unistd.h>

#include <set>
#include <tuple>

#include "app/watch/measure_process.hpp"
#include "cli/commands.hpp"
#include "cli/outputs.hpp"
#include "model/common_notes.hpp"
#include "output/text/interval_lines.hpp"
#include "output/text/report.hpp"

namespace gcmeter::cli {

int execute(const StatOptions& options) {
  const app::Windows& windows = options.windows;
  Outputs outputs{Outputs::For::profile, options.outputs, {windows.log.value_or("")}};

  output::IntervalLines lines{options.groups};
  std::set<std::string> noted{model::notes::interrupted().code};  // Ctrl-C is how a series of lines normally ends.
  const auto print_line = [&](const model::Run& interval) {
    for (const model::Warning& warning : interval.warnings) {
      if (noted.insert(warning.code).second) std::ignore = app::write_text(STDERR_FILENO, output::note_text(warning));
    }
    return print(lines.next(interval));
  };
  const auto on_profile = [&](const model::Profile& profile) {
    const auto written = outputs.write(profile, windows.interval.has_value());
    if (options.outputs.use_standard_output()) return or_throw(written);
    const auto printed =
        windows.interval ? print_line(profile.total) : print(output::profile_text(profile, options.outputs.all));
    or_throw(written ? printed : written);
  };
  app::measure_process(options.pid, windows, options.groups, outputs.query(), on_profile);
  return done;
}

}  // namespace gcmeter::cli
