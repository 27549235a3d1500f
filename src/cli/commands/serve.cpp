#include <csignal>

#include "app/fleet/discovery.hpp"
#include "app/fleet/http_server.hpp"
#include "cli/commands.hpp"
#include "cli/outputs.hpp"
#include "cli/recording.hpp"
#include "output/export/prometheus.hpp"

namespace gcmeter::cli {

int execute(const ServeOptions& options) {
  ::signal(SIGPIPE, SIG_IGN);
  app::Discovery::Wishes wishes = wishes_of(options.record);
  wishes.reads_memory = options.reads_memory;
  return status_of(app::Discovery::open(std::move(wishes)).and_then([&](const auto& discovery) {
    return app::serve_metrics(
               options.listen, [&] { return output::metrics_text(discovery->refresh()); },
               [&] { return discovery->poll(); },
               [](const std::string& address) { complain(fmt::format("serving http://{}/metrics", address)); })
        .map([&] { discovery->finish(); });
  }));
}

}  // namespace gcmeter::cli
