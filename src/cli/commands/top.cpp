#include <unistd.h>

#include <cstdlib>
#include <thread>

#include "app/fleet/discovery.hpp"
#include "app/watch/schedule.hpp"
#include "cli/commands.hpp"
#include "cli/outputs.hpp"
#include "output/top/view.hpp"

namespace gcmeter::cli {
namespace {

Result<void> print_table(app::Discovery& discovery, app::Span interval) {
  model::Host host;
  discovery.refresh_loads(host);
  for (const app::Instant end = app::Clock::now() + interval; app::Clock::now() < end;)
    std::this_thread::sleep_until(std::min(discovery.poll(), end));
  const std::vector<model::Load> loads = discovery.refresh_loads(host);
  const auto order = output::TopOrder::by("GC_CPU%");
  const auto lines =
      output::top_table(output::top_rows(loads, order, ""), order, {.width = SIZE_MAX, .history = false});
  return print(
      fmt::format("{}\n{}\n{}", output::top_summary(host, loads), fmt::join(lines, "\n"), output::top_findings(loads)));
}

/// It also returns when the wait is cut short, as by a change in the terminal's size.
std::optional<int> poll_until_key(app::Discovery& discovery, app::Instant end, output::Terminal& terminal) {
  while (true) {
    const app::Instant due = std::min(discovery.poll(), end);
    const auto key = terminal.wait_for_key(std::chrono::ceil<std::chrono::milliseconds>(due - app::Clock::now()));
    if (key || due == end || app::Clock::now() < due) return key;
  }
}

void watch(app::Discovery& discovery, app::Span interval, output::Terminal& terminal) {
  output::TopView view{terminal};
  model::Host host;
  std::vector<model::Load> loads = discovery.refresh_loads(host);
  app::Instant next = app::Clock::now() + std::min<app::Span>(interval, std::chrono::milliseconds{500});
  while (true) {
    view.draw(host, loads);
    const auto key = poll_until_key(discovery, next, terminal);
    if (key && !view.on_key(*key)) return;
    if (app::Clock::now() < next) continue;
    loads = discovery.refresh_loads(host);
    next = app::Clock::now() + interval;
  }
}

bool has_terminal() {
  const char* type = std::getenv("TERM");
  return ::isatty(STDIN_FILENO) == 1 && ::isatty(STDOUT_FILENO) == 1 && type != nullptr &&
         std::string_view{type} != "dumb";
}

}  // namespace

int execute(const TopOptions& options) {
  const auto discovery = app::Discovery::open(options.discovery, complain);
  if (!has_terminal()) return status_of(print_table(*discovery, options.interval));
  watch(*discovery, options.interval, *or_throw(output::Terminal::open()));
  return done;
}

}  // namespace gcmeter::cli
