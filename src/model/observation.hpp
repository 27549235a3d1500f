#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/counters.hpp"
#include "model/profile.hpp"

/// Raw facts about a live process, before any interpretation.
namespace gcmeter::model {

/// The kernel keeps this many bytes of a thread's name.
inline constexpr std::size_t thread_name_limit = 15;

struct ThreadUsage {
  std::string name{};
  std::int64_t birth_order = 0;  ///< Among all the threads that were seen; 0 is the first thread of the process.
  CpuTime cpu{};
  std::optional<WorkerTime> run_queue{};
  std::int64_t threads = 1;  ///< More than 1 where exited threads of one kind were folded together.
};

/// The sum over the threads of one of the sampler's kinds.
struct KindUsage {
  std::size_t kind = 0;
  CpuTime cpu{};
  WorkerTime run_queue{};
  std::int64_t live_threads = 0;
};

/// The samples of one window. The first group stands for the whole process, and early points lack later groups.
struct History {
  std::vector<std::string> groups{};
  std::vector<CpuPoint> cpu{};
  std::vector<ActivitySample> activity{};
};

/// Why a JVM's counters cannot be had.
struct CountersGap {
  enum class Reason : std::uint8_t {
    not_published,  ///< It maps no counter file.
    unknown_user,   ///< The same, and its uid has no passwd entry.
    no_permission,
    deleted,
    unreadable,
  };
  Reason reason = Reason::not_published;
  std::string detail{};
};

/// An option of a JVM, as it is in effect.
struct Flag {
  std::string name{};
  std::int64_t value = 0;
  bool is_switch = false;
  bool is_given = false;  ///< Otherwise it is a default, or the JVM chose it.
};

/// What identifies a process. It changes only while the process starts.
struct Identity {
  int pid = 0;
  std::optional<unsigned> uid{};
  std::vector<std::string> arguments{};
  std::string executable{};  ///< Without its folder.
  /// The options in JAVA_TOOL_OPTIONS and JDK_JAVA_OPTIONS, which arguments override, and in _JAVA_OPTIONS, which
  /// overrides arguments.
  std::string options_before{};
  std::string options_after{};
  std::optional<int> cpus{};
  bool jvm = false;
  bool jdk_launcher = false;  ///< `java`, `javac` and the like, whose second thread is Java's main thread.
};

/// One process over one window of time.
struct Observation {
  Identity identity{};
  std::chrono::system_clock::time_point start_time{};
  WallTime wall{};
  CpuTime process_cpu{};
  std::vector<ThreadUsage> threads{};      ///< Those that may belong to a group, in order of birth.
  std::vector<std::string> first_names{};  ///< Of the oldest few threads, whatever they are.
  bool coarse_clock = false;               ///< Thread times came in scheduler ticks, without run-queue time.
  std::optional<std::int64_t> peak_rss_bytes{};
  /// The peaks of its two parts: shared memory, which counts once for each mapping, and the rest.
  std::int64_t peak_shared_bytes = 0;
  std::int64_t peak_unshared_bytes = 0;
  std::optional<Paging> paging{};
  std::optional<std::int64_t> memory_limit_bytes{};
  std::optional<std::int64_t> machine_bytes{};
  std::optional<Quota> quota{};
  History history{};

  std::optional<Counters> counters{};         ///< At the end of the window.
  std::optional<Counters> counters_before{};  ///< At its start; none when that is the start of the process.
  CountersGap counters_gap{};                 ///< Why `counters` is empty.
  std::vector<Flag> flags{};                  ///< From the JVM's memory.
  bool memory_denied = false;
};

}  // namespace gcmeter::model
