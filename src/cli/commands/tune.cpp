#include "app/compare/tune.hpp"

#include <array>
#include <csignal>

#include "app/launch/signals.hpp"
#include "cli/commands.hpp"
#include "cli/outputs.hpp"
#include "cli/status_line.hpp"
#include "output/export/json.hpp"

namespace gcmeter::cli {

int execute(const TuneOptions& options) {
  Outputs outputs{Outputs::For::documents, options.outputs};
  StatusLine line;
  const auto on_start = [&options] {
    complain(fmt::format(
        "the command will run many times, for up to {}, and some runs will be killed. Ctrl-C prints what is known",
        core::duration_text(options.request.budget.ns())));
  };
  const auto on_progress = [&](const model::TuneTrial& trial, std::size_t number, WallTime left) {
    constexpr std::array stages{"Measuring", "Finding the smallest heap", "Searching", "Confirming"};
    line.show(static_cast<std::int64_t>(number),
              fmt::format("Run {}, at most {}. {}: {}", number, time_left(std::chrono::nanoseconds{left.ns()}),
                          stages.at(static_cast<std::size_t>(trial.stage)), output::name_of(trial.candidate)));
  };
  const auto to_json = [](const model::Profile& profile) { return output::profile_json(profile, {}); };
  const model::Tuning tuning = app::tune(options.command, options.request, {to_json, on_start, on_progress});
  line.clear();

  const int status = status_of(outputs.write(output::documents_of(tuning)));
  if (tuning.signal == SIGINT) app::die_of_ctrl_c();
  if (tuning.signal) return 128 + *tuning.signal;
  if (status != done) return status;
  if (tuning.outcome == model::Tuning::Outcome::unfinished) return inconclusive;
  return tuning.outcome == model::Tuning::Outcome::unmet ? gate_failed : done;
}

}  // namespace gcmeter::cli
