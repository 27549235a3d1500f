#pragma once

#include <pthread.h>
#include <sys/types.h>

#include <cstdint>
#include <ctime>
#include <optional>

/// The kernel's CPU clocks. A thread's clock id also identifies it, and is never 0.
namespace gcmeter::detail {

/// Nothing for a thread that has exited.
std::optional<clockid_t> clock_of(pthread_t thread);
/// Reading it fails unless the thread is one of this process.
std::optional<clockid_t> clock_of_tid(pid_t tid);

/// In nanoseconds. It leaves `errno` as it was.
std::optional<std::int64_t> read_clock(clockid_t clock);

/// The most threads that the kernel lets a process have.
std::uint32_t most_threads();

/// When this process started, on CLOCK_BOOTTIME and to within a scheduler tick.
std::optional<std::int64_t> read_process_start();

}  // namespace gcmeter::detail
