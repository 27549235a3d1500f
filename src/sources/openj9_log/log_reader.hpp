#pragma once

#include <string_view>

#include "sources/logs/syntax.hpp"

namespace gcmeter::sources::openj9_log {

/// Whether the start of a file is that of OpenJ9's -verbose:gc, or of IBM's J9 from Java 7.
bool fits(std::string_view head);

extern const logs::Syntax syntax;

}  // namespace gcmeter::sources::openj9_log
