#pragma once

#include <functional>
#include <string>

#include "model/result.hpp"

namespace gcmeter::app {

/// Serves /metrics and /healthz on HOST:PORT until SIGTERM or SIGINT. Requests that wait together share one call of
/// `metrics`. `on_listening` gets the address, in which a port of 0 has been replaced.
Result<void> serve_metrics(const std::string& address, const std::function<std::string()>& metrics,
                           const std::function<void(const std::string&)>& on_listening);

}  // namespace gcmeter::app
