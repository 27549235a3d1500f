#pragma once

#include <string>

#include "model/host.hpp"

namespace gcmeter::output {

/// Prometheus's text format, version 0.0.4.
std::string metrics_text(const model::Host& host);

/// docs/reference/metrics.md
std::string metrics_reference();

}  // namespace gcmeter::output
