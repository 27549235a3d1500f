#pragma once

#include <chrono>
#include <cstddef>
#include <ctime>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/time.hpp"
#include "model/observation.hpp"
#include "model/result.hpp"
#include "sources/file.hpp"
#include "sources/proc/records.hpp"

namespace gcmeter::sources::proc {

/// Fails unless /proc shows the pid namespace that gcmeter is in: otherwise its pids would name other processes.
Result<void> check_mount();

/// The ids of all visible processes, in rising order.
std::vector<int> process_ids();

/// The CPU time of all threads, past and present, of whichever process has this id now.
std::optional<core::CpuTime> process_clock(int pid);

std::optional<Stat> stat_of(int pid);

/// One process. Once it has been reaped every reading is empty, even if its id is reused.
class Process {
 public:
  static Result<Process> open(int pid);
  /// Opens a known process again, more cheaply than `open`. Nothing if it is gone.
  static std::optional<Process> reopen(int pid, std::chrono::nanoseconds birth);

  int pid() const { return pid_; }
  const File& directory() const { return directory_; }
  /// To within a scheduler tick.
  std::chrono::steady_clock::time_point started() const { return started_; }
  /// The kernel's own stamp of that. With the pid, it identifies the process.
  std::chrono::nanoseconds birth() const { return birth_; }

  std::optional<Stat> stat() const;
  Status status() const;
  /// "pid:[4026532201]". Empty if it is ours, or may not be read.
  std::string foreign_pid_namespace() const;
  /// Readable until the process is reaped.
  std::optional<core::CpuTime> cpu() const;
  /// Its command line, uid, CPUs and Java options. What kind of process it is stays unset.
  model::Identity identity() const;

  /// Far cheaper than listing them. 0 when the process is gone.
  std::size_t thread_count() const;
  /// Oldest first, leaving out the `skipped` oldest.
  std::vector<int> thread_ids(std::size_t skipped = 0) const;
  File open_thread_file(int tid, std::string_view name) const;
  std::optional<std::string> thread_name(int tid) const;
  /// The same, by the id that the thread has in the process's own pid namespace.
  std::optional<std::string> name_of_own_thread(int inner_tid) const;

  /// Nothing if the kernel does not list children. It opens a file for each thread, except the sorted `childless`.
  std::optional<std::vector<int>> children(std::span<const int> childless = {}) const;

 private:
  static std::optional<Process> open_any(int pid);
  Process(int pid, File directory) : pid_{pid}, directory_{std::move(directory)} {}
  std::string executable_name() const;

  int pid_;
  File directory_;
  File tasks_;
  std::optional<clockid_t> clock_;
  std::chrono::steady_clock::time_point started_;
  std::chrono::nanoseconds birth_{};
};

}  // namespace gcmeter::sources::proc
