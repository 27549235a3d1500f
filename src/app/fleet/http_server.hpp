#pragma once

#include <functional>
#include <string>

#include "app/watch/schedule.hpp"
#include "model/result.hpp"

namespace gcmeter::app {

/// Serves /metrics and /healthz on HOST:PORT until SIGTERM or SIGINT. Requests that wait together share one call of
/// `metrics`. `on_listening` gets the address, in which a port of 0 has been replaced. `poll` is called in between, and
/// says when it is next due.
Result<void> serve_metrics(const std::string& address, const std::function<std::string()>& metrics,
                           const std::function<Instant()>& poll,
                           const std::function<void(const std::string&)>& on_listening);

}  // namespace gcmeter::app
