#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/profile.hpp"

/// All JVMs and library hosts of a machine, for `top` and `serve`.
namespace gcmeter::model {

/// In bytes, as the runtime last published them.
struct HeapUse {
  struct OfPool {
    Pool name{};
    std::int64_t used = 0;
    std::int64_t committed = 0;
  };

  std::optional<std::int64_t> used{};
  std::optional<std::int64_t> committed{};
  std::optional<std::int64_t> max{};
  std::optional<std::int64_t> old_used{};
  std::optional<std::int64_t> old_max{};
  std::vector<OfPool> pools{};
};

/// The pauses since a JVM was first polled.
struct PauseBuckets {
  static constexpr auto limits_ms = std::to_array<std::int64_t>({1, 5, 10, 50, 100, 250, 500, 1000, 5000});

  std::array<std::int64_t, limits_ms.size()> at_most{};
  std::int64_t count = 0;
  WallTime total{};

  void add(WallTime pause) {
    for (std::size_t i = 0; i < limits_ms.size(); ++i)
      at_most.at(i) += pause.ns() <= limits_ms.at(i) * 1'000'000 ? 1 : 0;
    ++count;
    total += pause;
  }
};

/// Each is empty where it does not apply.
struct Placement {
  std::string cgroup{};
  std::string container_id{};
  std::string pod_uid{};
};

enum class CountersState : std::uint8_t { read, missing, denied, damaged };

/// A process's figures since its start. None of the sums ever falls. Its texts are printable and short.
struct LiveProcess {
  int pid = 0;
  std::int64_t serial = 0;  ///< Tells it from others that had its pid.
  Subject subject{};
  Placement placement{};
  std::chrono::system_clock::time_point start_time{};
  WallTime age{};
  Cpu cpu{};
  CountersState counters = CountersState::missing;
  std::optional<Pauses> pauses{};
  std::optional<Safepoints> safepoints{};
  std::optional<Stalls> stalls{};
  std::optional<WallTime> longest_stop_at_least{};  ///< Among the recent stops.
  std::optional<double> cpu_limit{};
  std::optional<WorkerTime> throttled{};  ///< Of its cgroup, since gcmeter first saw the process.
  HeapUse heap{};
  std::vector<CycleKind> cycle_kinds{};
  std::vector<Warning> warnings{};
  std::optional<PauseBuckets> pause_buckets{};
  // These two come from its recent stops alone.
  std::optional<Stop> longest_stop{};
  Diagnosis diagnosis{};
  std::optional<std::int64_t> advised_heap{};  ///< From its recent stops too.
  Memory memory{};                             ///< The last reading.
};

struct Host {
  std::vector<const LiveProcess*> processes{};  ///< By pid. They are valid until the next refresh.
  std::int64_t denied = 0;                      ///< Processes of any kind that could not be read in full.
  WallTime refresh_time{};
  CpuTime own_cpu{};
  std::int64_t own_resident_bytes = 0;
  std::chrono::system_clock::time_point own_start_time{};
};

/// What a process used between two refreshes, in seconds for each second.
struct Load {
  struct Group {
    const CpuGroup* totals = nullptr;
    std::optional<double> cpu{};
    std::optional<double> run_queue{};
  };

  const LiveProcess* process = nullptr;
  std::optional<double> cpu{};
  std::optional<double> gc_cpu{};
  std::optional<double> gc_share{};
  std::optional<double> paused{};
  std::optional<double> stopped{};
  std::optional<double> run_queue{};
  std::optional<double> throttled{};
  std::vector<Group> groups{};
  std::vector<double> recent_gc_cpu{};  ///< Oldest first.
};

}  // namespace gcmeter::model
