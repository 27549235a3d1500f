#pragma once

#include <optional>
#include <set>
#include <string>

#include "app/launch/descendants.hpp"
#include "model/load.hpp"

namespace gcmeter::app {

/// Fails if a measure is unusable, or if something listens already on the port of this machine that the load names.
Result<void> check_load(const model::LoadPlan& plan);

/// Takes a server that gcmeter has started through one trial. gcmeter must lead its own process group, and have all
/// signals blocked.
class LoadedServer {
 public:
  struct Outcome {
    std::vector<model::MeasuredRun> runs{};  ///< Over the time under load.
    model::Named<double> figures{};
    std::chrono::system_clock::time_point start_time{};
    WallTime wall{};
    std::optional<std::string> failure{};
    int exit_status = 0;  ///< Of a server that ended by itself.
  };

  /// Make it before the server starts. After `abort_signal`, the server gets no time to end in order.
  LoadedServer(const model::LoadPlan& plan, Descendants& descendants, std::optional<int> abort_signal);

  /// Waits until it listens, warms it up, measures it under the load, and ends it and all that it started.
  Outcome measure(int server_pid);

 private:
  /// False as soon as the server has ended or gcmeter is told to. It also returns when the load ends.
  bool wait_until(Instant deadline);
  void reap();
  Result<void> await_listening();
  Result<model::Named<double>> run_load();
  Result<void> warm_up();
  void stop();

  const model::LoadPlan& plan_;
  Descendants& descendants_;
  std::optional<int> abort_signal_;
  std::set<int> ports_before_;
  int server_pid_ = 0;
  std::optional<int> server_status_;
  int load_pid_ = 0;  ///< While it runs.
  int load_status_ = 0;
  std::string load_output_;
  std::optional<std::string> why_over_;
  bool is_aborted_ = false;
};

}  // namespace gcmeter::app
