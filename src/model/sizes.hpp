#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

/// Sizes in bytes that people would choose, for advice. Rounding moves a size by at most an eighth, or 2 MiB.
namespace gcmeter::model {

inline constexpr std::int64_t mebibyte = 1 << 20;

constexpr std::int64_t rounding_step(std::int64_t bytes) {
  const auto positive = static_cast<std::uint64_t>(std::max<std::int64_t>(bytes, 0));
  return std::max(static_cast<std::int64_t>(std::bit_floor(positive)) / 8, 2 * mebibyte);
}

constexpr std::int64_t rounded_up(std::int64_t bytes) {
  const std::int64_t step = rounding_step(bytes);
  return std::max<std::int64_t>((bytes + step - 1) / step, 1) * step;
}

constexpr std::int64_t rounded_down(std::int64_t bytes) {
  const std::int64_t step = rounding_step(bytes);
  return std::max<std::int64_t>(bytes / step, 0) * step;
}

}  // namespace gcmeter::model
