#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/time.hpp"

/// Parsers for the text of files in /proc.
namespace gcmeter::sources::proc {

struct Stat {
  core::CpuTime cpu{};                 ///< In scheduler ticks, usually of 10 ms.
  std::chrono::nanoseconds started{};  ///< On CLOCK_BOOTTIME, in the same ticks.
  std::int64_t mapped_bytes = 0;
  std::int64_t major_faults = 0;
};
std::optional<Stat> parse_stat(std::string_view text);

struct ThreadClock {
  core::CpuTime cpu{};
  core::WorkerTime run_queue{};
};
/// Nothing for the zeros that a kernel without scheduler statistics prints, as does a thread that has never run.
std::optional<ThreadClock> parse_schedstat(std::string_view text);

struct MemorySize {
  std::int64_t mapped_bytes = 0;
  std::int64_t resident_bytes = 0;
  std::int64_t shared_bytes = 0;  ///< Of those: the pages of files and of shared memory.
};
/// Nothing when the thread has given up its address space.
std::optional<MemorySize> parse_statm(std::string_view text);

struct Status {
  std::optional<int> process_id{};  ///< Differs from the id asked for when that is a thread's.
  std::optional<int> inner_pid{};   ///< In the process's own pid namespace.
  std::optional<unsigned> uid{};    ///< Effective.
  std::optional<std::int64_t> peak_rss_bytes{};
  std::int64_t file_bytes = 0;  ///< Resident.
  std::int64_t swapped_bytes = 0;
  std::optional<std::int64_t> anonymous_bytes{};  ///< Resident. A process that has ended has none.
  std::int64_t shared_memory_bytes = 0;           ///< The same.
  std::optional<std::int64_t> threads{};
};
Status parse_status(std::string_view text);

struct Mapping {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  std::string permissions{};  ///< As in "rw-p".
  std::uint64_t inode = 0;    ///< 0 for memory that is not a file's.
  std::string path{};         ///< Or a name such as "[heap]", or empty.
  bool deleted = false;
};
/// One line of `maps`.
std::optional<Mapping> parse_mapping(std::string_view line);

}  // namespace gcmeter::sources::proc
