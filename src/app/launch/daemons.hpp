#pragma once

#include <map>

#include "model/profile.hpp"
#include "sources/proc/process.hpp"

namespace gcmeter::app {

/// For a process that is only a wrapper around a JVM.
std::optional<model::Warning> point_to_child_jvm(const sources::proc::Process& parent);

/// Notices a command that hands its work to a JVM outside it, as the clients of Gradle and mvnd do.
class DaemonCheck {
 public:
  /// Notes the CPU time of every process.
  DaemonCheck();

  /// A warning for the outside JVM that has worked most since, if it did enough to have done the command's job.
  std::optional<model::Warning> warning(const model::Profile& profile) const;

 private:
  std::map<int, core::CpuTime> cpu_before_;
};

}  // namespace gcmeter::app
