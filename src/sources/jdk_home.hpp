#pragma once

#include <cstdint>
#include <string>

namespace gcmeter::sources {

enum class LogSyntax : std::uint8_t { unknown, legacy, unified };

/// Which logging options a `java` takes, from the files around it. It is found on PATH as a shell would, and never run.
LogSyntax log_syntax_of(const std::string& java);

}  // namespace gcmeter::sources
