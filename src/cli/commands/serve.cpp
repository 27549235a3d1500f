#include <csignal>

#include "app/fleet/discovery.hpp"
#include "app/fleet/http_server.hpp"
#include "cli/commands.hpp"
#include "cli/outputs.hpp"
#include "output/export/prometheus.hpp"

namespace gcmeter::cli {

int execute(const ServeOptions& options) {
  ::signal(SIGPIPE, SIG_IGN);
  return status_of(app::Discovery::open(options.names).and_then([&](const auto& discovery) {
    return app::serve_metrics(
        options.listen, [&] { return output::metrics_text(discovery->refresh()); },
        [](const std::string& address) { complain(fmt::format("serving http://{}/metrics", address)); });
  }));
}

}  // namespace gcmeter::cli
