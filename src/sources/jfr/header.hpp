#pragma once

#include <cstdint>
#include <string_view>

#include "model/events.hpp"

namespace gcmeter::sources::jfr {

inline constexpr std::uint64_t largest_chunk = std::uint64_t{2} << 30U;

struct Header {
  static constexpr std::int64_t longest_ns = std::int64_t{1} << 59;

  /// It throws `InputError` for another version, and `Damage`.
  explicit Header(std::string_view bytes);

  /// Negative for a value that no time could have, such as the one that means "unknown".
  std::int64_t to_ns(std::int64_t ticks) const {
    if (ticks_per_second == 1'000'000'000) return ticks < longest_ns ? ticks : -1;
    const long double ns = static_cast<long double>(ticks) * 1e9L / static_cast<long double>(ticks_per_second);
    return ns >= 0 && ns < longest_ns ? static_cast<std::int64_t>(ns) : -1;
  }
  /// Ticks count from about the start of the JVM.
  model::Stamp stamp(std::int64_t uptime_ns) const { return {uptime_ns, origin_epoch_ns + uptime_ns}; }

  std::uint64_t size = 0;  ///< 0 if it was never written: the chunk then goes on to the end of the file.
  bool compressed = true;
  bool finished = true;
  bool is_ours = false;  ///< gcmeter wrote it, and all the files of its run have the very same origin.
  std::int64_t ticks_per_second = 0;
  std::int64_t start_ns = 0;
  std::int64_t duration_ns = 0;
  std::int64_t origin_epoch_ns = 0;
};

}  // namespace gcmeter::sources::jfr
