#pragma once

#include <chrono>
#include <string>

#include "model/result.hpp"
#include "runtimes/hotspot/log_options.hpp"

namespace gcmeter::app {

/// Where the JVMs of one command write gcmeter's logs.
///
/// A JVM does not start if it cannot open its log, and any program may pass our option on: to another user's JVM, or to
/// one that starts after gcmeter has ended. So the files have no folder of their own. Each JVM makes its own, named by
/// its pid, in a folder that is always there and that every user may write.
class LogPlace {
 public:
  static Result<LogPlace> choose();

  const std::string& folder() const { return folder_; }
  /// `pid` may be a JVM's placeholder for it.
  std::string file_name(std::string_view pid) const { return fmt::format("{}{}.log", prefix_, pid); }
  std::string path(std::string_view pid) const { return folder_ + '/' + file_name(pid); }
  runtimes::hotspot::Rotation rotation() const { return rotation_; }

  /// Removes the files that no JVM has open, and those that earlier commands left a while ago. SIGIO must be blocked.
  void clean_up() const;

 private:
  std::string folder_;
  std::string prefix_;
  runtimes::hotspot::Rotation rotation_;
};

}  // namespace gcmeter::app
