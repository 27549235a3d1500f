#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "gcmeter/time.hpp"

namespace gcmeter {

enum class GroupId : std::uint32_t {};

/// HotSpot's groups of threads. All but `vm` are GC.
namespace groups {
inline constexpr GroupId gc_parallel_workers{0};
inline constexpr GroupId gc_conc_mark{1};
inline constexpr GroupId gc_conc_refine{2};
inline constexpr GroupId gc_service{3};
inline constexpr GroupId conc_dedup{4};
inline constexpr GroupId vm{5};
}  // namespace groups

namespace detail {
struct GroupUsage {
  std::array<char, 32> name{};
  bool gc = false;
  bool in_use = false;
  bool unreadable = false;
  std::int64_t threads = 0;
  CpuTime cpu{};
  CpuTime operations{};  ///< The part of `cpu` that was inside GC operations.
};
inline constexpr std::size_t max_groups = 32;

struct CpuReading {
  std::array<GroupUsage, max_groups> groups{};
  std::optional<CpuTime> process{};
  std::optional<WallTime> process_age{};
  CpuTime operations{};
  std::int64_t unreadable_clocks = 0;
  bool complete = true;
};
}  // namespace detail

/// CPU time at one moment. It is a value, and only `table` allocates.
class CpuUsage {
 public:
  explicit CpuUsage(const detail::CpuReading& reading) noexcept : reading_{reading} {}

  /// All threads, since the process started.
  std::optional<CpuTime> process() const noexcept { return reading_.process; }

  /// Its threads' whole time. Empty if it never had one, or if none could be read.
  std::optional<CpuTime> group(GroupId group) const noexcept;
  std::optional<CpuTime> vm_thread() const noexcept { return group(groups::vm); }

  /// All GC groups but `conc_dedup`.
  CpuTime gc_threads() const noexcept;
  /// Those that have ended.
  CpuTime gc_operations() const noexcept { return reading_.operations; }
  CpuTime string_dedup() const noexcept { return group(groups::conc_dedup).value_or(CpuTime{}); }
  CpuTime gc_total() const noexcept { return gc_threads() + gc_operations() + string_dedup(); }

  /// False if the sums are lower bounds: a clock could not be read, `max_threads` was reached, or the meter was off.
  bool complete() const noexcept { return reading_.complete; }

  /// In seconds, percent of the process and CPUs used.
  std::string table() const;

 private:
  detail::CpuReading reading_;
};

}  // namespace gcmeter
