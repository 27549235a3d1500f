#pragma once

#include <span>
#include <string>

namespace gcmeter::app {

/// Whether a `java` command knows all of its own JVM options, so that telling it to skip unknown ones changes nothing.
/// It asks that `java`, which reads the options and exits before it makes a heap or loads any code. False in doubt.
bool knows_its_options(std::span<const std::string> command, bool is_legacy);

}  // namespace gcmeter::app
