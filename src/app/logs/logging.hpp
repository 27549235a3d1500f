#pragma once

#include <cstdint>

namespace gcmeter::app {

/// Which JVMs of a command gcmeter gives a log.
struct Logging {
  enum class Reach : std::uint8_t {
    none,
    command,   ///< The command, if it is `java`, and JVMs to which that passes its options.
    children,  ///< Every JVM from JDK 9 that a `java` launcher starts, through JDK_JAVA_OPTIONS.
    marks,     ///< Those that get what stands for {options} in the command.
  };

  Reach reach = Reach::command;
  bool light = false;      ///< With little but pauses.
  bool is_legacy = false;  ///< For marks: the JVMs are of JDK 8.
};

}  // namespace gcmeter::app
