#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/time.hpp"
#include "model/host.hpp"
#include "sources/proc/process.hpp"

namespace gcmeter::sources::proc {

/// The CPU limits of a process's cgroup and of those above it, in version 1 or 2. It keeps no file open.
class CpuLimits {
 public:
  /// From the texts of /proc/PID/cgroup and of our own mountinfo. Nothing if the cgroup is not among our mounts.
  static std::optional<CpuLimits> find(std::string_view cgroups, std::string_view mounts);
  static std::optional<CpuLimits> of(std::string_view cgroups);

  /// The tightest, in CPUs. Nothing without a limit.
  std::optional<double> quota() const { return quota_; }
  /// Since the limited cgroups were made, summed over CPUs. Zero without a limit.
  std::optional<WorkerTime> throttled() const;

  bool operator==(const CpuLimits&) const = default;

 private:
  std::vector<std::string> stat_files_;
  std::optional<double> quota_;
};

/// The cgroup with the tightest memory limit, of a process's own and those above it. It keeps no file open.
class MemoryLimit {
 public:
  /// From the texts of /proc/PID/cgroup and of our own mountinfo. Nothing without a limit.
  static std::optional<MemoryLimit> find(std::string_view cgroups, std::string_view mounts);
  static std::optional<MemoryLimit> of(std::string_view cgroups);

  std::int64_t bytes() const { return bytes_; }
  /// What counts against it, for a process that has so much anonymous memory, and so much of its heap in a file.
  std::optional<model::ContainerMemory> use(std::int64_t anonymous, std::int64_t heap_file) const;

 private:
  std::string folder_;
  bool version_1_ = false;
  std::int64_t bytes_ = 0;
};

/// Counts the processes that the kernel has killed for memory in a cgroup.
class MemoryKills {
 public:
  explicit MemoryKills(std::string_view cgroups);

  /// Takes the counts as they are while the process is alive.
  void mark();
  /// Whether there was a kill since the mark before the last, which may have been taken as the process died.
  bool has_risen() const;

 private:
  /// In the cgroup, and on the whole host, for when the cgroup has gone with its container.
  using Counts = std::pair<std::optional<std::int64_t>, std::optional<std::int64_t>>;
  Counts read() const;

  std::string file_;
  std::array<Counts, 2> marks_;
};

/// What a hypervisor has taken from all CPUs of this machine.
std::optional<WorkerTime> stolen_time();

/// What a child of ours could take: what the machine has free, within the limit of our cgroup.
std::int64_t free_memory();

/// The text of /proc/PID/cgroup.
std::string cgroups_of(const Process& process);

/// From that text, the path of the cgroup that limits its CPU.
std::string_view cpu_cgroup_path(std::string_view cgroups);

/// What the path of a cgroup says, as Docker, Podman, containerd, CRI-O, Kubernetes, LXC and systemd name them.
model::Placement placement_of(std::string_view cgroup_path);

}  // namespace gcmeter::sources::proc
