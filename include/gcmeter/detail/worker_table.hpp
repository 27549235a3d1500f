#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>

/// Keeps an inline function out of the dynamic symbols, so that two copies of the library in a process never meet.
#define GCMETER_LOCAL [[gnu::visibility("hidden")]]

/// What the inline part of a worker scope needs. Nothing in `detail` is part of the API.
namespace gcmeter::detail {

struct Recorder;

/// An atomic without ordering, which costs what a plain integer does. It makes a host's data race a wrong sample at
/// worst, never undefined behaviour.
template <class T>
class Relaxed {
 public:
  T get() const noexcept { return value_.load(std::memory_order_relaxed); }
  void set(T value) noexcept { value_.store(value, std::memory_order_relaxed); }

 private:
  std::atomic<T> value_{};
};

/// One worker's time in one part of one phase. Sums are unsigned, so that no input can overflow them.
struct WorkerSlot {
  Relaxed<std::uint64_t> cycle;  ///< The slot is unset unless this is the serial number of the table's cycle.
  Relaxed<std::uint64_t> first_start;
  Relaxed<std::uint64_t> ticks;
  Relaxed<std::uint64_t> items;
};

/// In `ticks`, until the first entry ends.
inline constexpr std::uint64_t unfinished = std::uint64_t{1} << 63U;

/// The workers' storage of one open cycle.
struct WorkerTable {
  std::atomic<std::uint64_t> cycle = 0;  ///< The serial number of the cycle that is being recorded, or 0.
  /// By phase and part: twice the index of its slot, plus 1 if it is cumulative. 0 if the phase has no such part.
  const std::uint32_t* places = nullptr;
  /// Each worker has `stride` slots on cache lines of its own. They start with one for each phase, which holds the sum
  /// of its ticks in all of that phase's parts.
  WorkerSlot* slots = nullptr;
  std::uint32_t stride = 0;
  std::uint32_t phases = 0;
  std::uint32_t parts = 0;
  std::uint32_t workers = 0;
  bool cycle_counter = false;
  Recorder* recorder = nullptr;
};

inline std::int64_t monotonic_ns() noexcept {
  return std::chrono::nanoseconds{std::chrono::steady_clock::now().time_since_epoch()}.count();
}

GCMETER_LOCAL inline std::uint64_t read_ticks([[maybe_unused]] bool cycle_counter) noexcept {
#ifdef __x86_64__
  if (cycle_counter) [[likely]]
    return __builtin_ia32_rdtsc();
#endif
  return static_cast<std::uint64_t>(monotonic_ns());
}

[[gnu::cold]] void misuse(Recorder& recorder, const char* what) noexcept;

/// The base of scopes that stay where they were made.
class Pinned {
 public:
  Pinned() = default;
  Pinned(const Pinned&) = delete;
  Pinned& operator=(const Pinned&) = delete;
};

}  // namespace gcmeter::detail
