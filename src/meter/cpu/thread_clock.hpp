#pragma once

#include <pthread.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <ctime>
#include <fstream>
#include <optional>
#include <string>

#include "core/parse.hpp"

/// The kernel's CPU clocks. A thread's clock id also identifies it, and is never 0.
namespace gcmeter::detail {

inline constexpr pid_t largest_tid = 1 << 22;

/// Nothing for a thread that has exited.
inline std::optional<clockid_t> clock_of(pthread_t thread) {
  clockid_t clock{};
  return ::pthread_getcpuclockid(thread, &clock) == 0 ? std::optional{clock} : std::nullopt;
}

/// Reading it fails unless the thread is one of this process.
inline std::optional<clockid_t> clock_of_tid(pid_t tid) {
  // The kernel's encoding: the inverted id, above the bits for "one thread" and "scheduler time".
  if (tid <= 0 || tid > largest_tid) return std::nullopt;
  return static_cast<clockid_t>((~static_cast<std::uint32_t>(tid) << 3U) | 6U);
}

/// In nanoseconds. It leaves `errno` as it was.
inline std::optional<std::int64_t> read_clock(clockid_t clock) {
  const int error = errno;
  timespec time{};
  if (::clock_gettime(clock, &time) == 0) return (std::int64_t{time.tv_sec} * 1'000'000'000) + time.tv_nsec;
  errno = error;
  return std::nullopt;
}

/// The most threads that the kernel lets a process have.
inline std::uint32_t most_threads() {
  std::uint32_t limit = 0;
  std::ifstream{"/proc/sys/kernel/threads-max"} >> limit;
  return limit > 0 && limit < largest_tid ? limit : largest_tid;
}

/// When this process started, on CLOCK_BOOTTIME and to within a scheduler tick.
inline std::optional<std::int64_t> read_process_start() {
  std::string stat;
  std::ifstream file{"/proc/self/stat"};
  std::getline(file, stat, '\0');
  std::string_view fields = std::string_view{stat}.substr(stat.rfind(')') + 1);
  // The start is field 22 in proc(5), and the name is field 2.
  for (int field = 3; field < 22; ++field) core::take_word(fields);
  const auto ticks = core::to_integer(core::take_word(fields));
  if (!ticks) return std::nullopt;
  return *ticks * (1'000'000'000 / ::sysconf(_SC_CLK_TCK));
}

}  // namespace gcmeter::detail
