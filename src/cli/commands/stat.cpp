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
  auto outputs = Outputs::claim(options.outputs, {options.log.value_or("")});
  if (!outputs) return status_of(tl::unexpected{outputs.error()});

  output::IntervalLines lines{options.groups};
  std::set<std::string> noted{model::notes::interrupted().code};  // Ctrl-C is how a series of lines normally ends.
  const auto print_line = [&](const model::Run& interval) {
    for (const model::Warning& warning : interval.warnings) {
      if (noted.insert(warning.code).second) std::ignore = app::write_text(STDERR_FILENO, output::note_text(warning));
    }
    return print(lines.next(interval));
  };
  const auto on_profile = [&](const model::Profile& profile) {
    auto written = (*outputs)->write(profile, options.interval.has_value());
    if (options.outputs.use_standard_output()) return written;
    auto printed =
        options.interval ? print_line(profile.total) : print(output::profile_text(profile, options.outputs.all));
    return written ? printed : written;
  };
  return status_of(app::measure_process(options.pid, {options.duration, options.interval, options.log}, options.groups,
                                        (*outputs)->query(), on_profile));
}

}  // namespace gcmeter::cli
