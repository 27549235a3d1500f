#pragma once

#include <cstdint>

namespace gcmeter::core {

/// Who may touch an accumulator.
enum class Access : std::uint8_t {
  exclusive,  ///< One thread. Storage grows as needed.
  shared,     ///< Any threads at once. Storage is sized at the start, and no call waits for another.
};

/// An integer that is atomic only under shared access: a log reader adds millions of samples on one thread.
class Tally {
 public:
  constexpr Tally() = default;
  constexpr explicit Tally(std::int64_t value) : value_{value} {}

  std::int64_t get() const { return __atomic_load_n(&value_, __ATOMIC_ACQUIRE); }

  void clear() { __atomic_store_n(&value_, 0, __ATOMIC_RELEASE); }

  /// For exclusive access, it stops at the largest value instead of overflowing.
  void add(std::int64_t amount, Access access) {
    if (access == Access::shared) {
      __atomic_fetch_add(&value_, amount, __ATOMIC_RELEASE);
    } else if (__builtin_add_overflow(value_, amount, &value_)) {
      value_ = INT64_MAX;
    }
  }

  void raise_to(std::int64_t value) {
    for (std::int64_t seen = get(); seen < value && !replace(seen, value);) {
    }
  }

  void lower_to(std::int64_t value) {
    for (std::int64_t seen = get(); seen > value && !replace(seen, value);) {
    }
  }

 private:
  bool replace(std::int64_t& seen, std::int64_t value) {
    return __atomic_compare_exchange_n(&value_, &seen, value, true, __ATOMIC_RELEASE, __ATOMIC_RELAXED);
  }

  std::int64_t value_ = 0;
};

}  // namespace gcmeter::core
