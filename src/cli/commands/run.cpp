#include <unistd.h>

#include <tuple>

#include "app/launch/adapters.hpp"
#include "app/launch/measure_command.hpp"
#include "app/launch/signals.hpp"
#include "cli/commands.hpp"
#include "cli/outputs.hpp"
#include "output/text/report.hpp"

namespace gcmeter::cli {

int execute(const RunOptions& options) {
  Outputs outputs{Outputs::For::profile, options.outputs};
  if (options.boehm) app::preload_boehm_adapter();
  if (options.python) app::preload_python_module();
  using Reach = app::Logging::Reach;
  app::Logging logging{options.log_children ? Reach::children : Reach::command};
  if (options.no_log) logging.reach = Reach::none;
  auto profile = app::measure_command(
      options.command, {.rules = options.groups, .logging = logging, .query = outputs.query(), .polls_stops = true});
  if (!profile) {
    complain(profile.error().message);
    return profile.error().status;
  }
  if (options.boehm) app::warn_if_boehm_unseen(*profile);
  if (options.python) app::warn_if_python_unseen(*profile);
  const auto written = outputs.write(*profile);
  // A closed standard error is the user's choice, and does not change the command's status.
  std::ignore = app::write_text(STDERR_FILENO, '\n' + output::profile_text(*profile, options.outputs.all));
  or_throw(written);
  const model::Command command = profile->command.value_or(model::Command{});
  if (command.interrupted_by_terminal) app::die_of_ctrl_c();
  return command.exit_status;
}

}  // namespace gcmeter::cli
