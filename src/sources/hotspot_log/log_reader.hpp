#pragma once

#include "sources/logs/syntax.hpp"

namespace gcmeter::sources::hotspot_log {

/// Unified and legacy logs. Anything else may be mixed in with their lines.
extern const logs::Syntax syntax;

}  // namespace gcmeter::sources::hotspot_log
