#include "app/watch/read_counters.hpp"
#include "cli/commands.hpp"
#include "cli/outputs.hpp"
#include "output/text/report.hpp"

namespace gcmeter::cli {

int execute(const CountersOptions& options) {
  const model::Counters counters = or_throw(app::read_counters(options.pid_or_file));
  const std::string text = output::counters_text(counters, options.glob);
  or_throw(print(text));
  if (counters.damage) throw InputError{"{}: {}", options.pid_or_file, *counters.damage};
  if (text.empty())
    throw InputError{"no counter matches {}; a glob such as '*gc*' matches part of a name", options.glob};
  return done;
}

}  // namespace gcmeter::cli
