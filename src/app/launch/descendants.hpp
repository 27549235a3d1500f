#pragma once

#include <map>
#include <set>
#include <span>
#include <vector>

#include "app/logs/private_logs.hpp"
#include "app/watch/process_watch.hpp"
#include "model/profile.hpp"

namespace gcmeter::app {

/// Watches the descendants of gcmeter, and keeps the figures of those that are JVMs or hosts of libgcmeter, or have
/// a thread in a user's group.
class Descendants {
 public:
  /// Children that exist already were inherited from the program that became gcmeter, and are left out. `logs` may be
  /// null. With `polled`, it polls each JVM for its single stops, and reads its memory.
  Descendants(sources::proc::Process self, std::span<const model::GroupRule> rules, const PrivateLogs* logs,
              const model::Query* polled);

  void ignore(int pid) { ignored_.insert(pid); }
  bool ignores(int pid) const { return ignored_.contains(pid); }
  void add_command(int pid, Instant started);

  /// Samples the processes that are due, and looks for new ones. Returns when to call again.
  Instant poll();

  /// Nothing counts until `open_window`. `finish` then expects the processes to be running.
  void await_window() { window_ = Window::awaited; }
  void open_window();

  struct Reaped {
    int pid = 0;
    int exit_status = 0;  ///< 128 + N after signal N.
    std::optional<int> signal{};
    core::CpuTime cpu{};
    std::int64_t peak_rss_bytes = 0;
  };
  /// Reaps a child of gcmeter that has ended, if there is one.
  std::optional<Reaped> reap_one();

  /// Those of gcmeter, without the ignored ones.
  std::vector<int> children() const;
  /// Sends SIGKILL to the children of gcmeter, whose own children then take their place. False if there was none.
  bool kill_children() const;

  /// Ends the watch. `command_cpu` is what the kernel charged to the command and all that it waited for. The runs are
  /// in order of their start.
  std::vector<model::MeasuredRun> finish(core::CpuTime command_cpu);

  /// Whether the command was the only process seen.
  bool only_command() const { return seen_ == 1; }
  const std::vector<model::Warning>& warnings() const { return warnings_; }

 private:
  enum class Window : std::uint8_t { whole_life, awaited, open };
  struct Node {
    ProcessWatch watch;
    Instant found_at{};
    Instant next_sample{};
    Instant next_search{};
    bool ended = false;
    std::unique_ptr<FollowedLog> log{};
    Instant log_origin{};
  };

  void add(int pid, std::optional<Instant> started);
  void adopt(const std::vector<int>& pids);
  void adopt_orphans();
  void poll(Node& node, Instant now);
  void follow_log(Node& node) const;
  void record(Node& node, bool is_running);
  void warn_of_unseen(core::CpuTime command_cpu);

  sources::proc::Process self_;
  std::span<const model::GroupRule> rules_;
  const PrivateLogs* logs_;
  const model::Query* polled_;
  Window window_ = Window::whole_life;
  std::set<int> ignored_;
  std::map<int, Node> nodes_;
  Instant command_start_;
  Instant next_orphan_search_;
  Instant poll_due_;
  Span longest_delay_{};
  core::CpuTime cpu_of_ended_;
  int last_behind_ = 0;  ///< The pid whose log had more to read.
  std::size_t seen_ = 0;
  std::vector<model::MeasuredRun> runs_;
  std::vector<model::Warning> warnings_;
};

}  // namespace gcmeter::app
