#pragma once

#include <string>

#include "model/result.hpp"
#include "runtimes/hotspot/log_options.hpp"

namespace gcmeter::app {

/// Where the JVMs of one command write gcmeter's logs.
///
/// A log is private, and that of JDK 8 has the values of options. But the JVM makes the files, with its own umask. It
/// does not start if it cannot, and any program may pass our option on: to another user's JVM, or to one that starts
/// after gcmeter has ended. So each user of gcmeter has one folder, which is never removed. Everyone may make files in
/// it, and its default access list lets only a file's owner read them.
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
