#include <csignal>

#include "app/fleet/http_server.hpp"
#include "cli/commands.hpp"
#include "output/export/prometheus.hpp"

namespace gcmeter::cli {

int execute(const ServeOptions& options) {
  ::signal(SIGPIPE, SIG_IGN);
  const auto discovery = app::Discovery::open(options.discovery, complain);
  or_throw(app::serve_metrics(
      options.listen, [&] { return output::metrics_text(discovery->refresh()); }, [&] { return discovery->poll(); },
      [](const std::string& address) { complain(fmt::format("serving http://{}/metrics", address)); }));
  discovery->finish();
  return done;
}

}  // namespace gcmeter::cli
