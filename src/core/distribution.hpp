#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "core/tally.hpp"
#include "gcmeter/figures.hpp"

namespace gcmeter::core {

/// A histogram of nanoseconds, with 64 buckets to each power of two. Its quantiles are within 1% up to 39 hours, and it
/// takes at most 21 KiB.
class Distribution {
 public:
  explicit Distribution(Access access = Access::exclusive);

  /// A negative time counts as zero.
  void add(std::int64_t ns);
  void add_zeros(std::int64_t count);

  /// Only under exclusive access.
  void add(const Distribution& other);

  std::int64_t count() const { return count_.get(); }
  std::int64_t total() const { return total_.get(); }

  /// The value at rank ceil(count * per_mille / 1000). There must be a sample.
  std::int64_t quantile(std::int64_t per_mille) const;

  /// How many samples lie in the bucket of this time, or above it.
  std::int64_t count_from(std::int64_t ns) const;

  /// Nothing without a sample.
  template <class Time>
  std::optional<Summary<Time>> summary() const {
    const std::int64_t samples = count();
    if (samples == 0) return std::nullopt;
    const auto at = [this](std::int64_t per_mille) { return Time::from_ns(quantile(per_mille)); };
    return Summary<Time>{.count = samples,
                         .total = Time::from_ns(total()),
                         .mean = Time::from_ns(total() / samples),
                         .min = Time::from_ns(min_.get()),
                         .p50 = at(500),
                         .p90 = at(900),
                         .p99 = at(990),
                         .p999 = at(999),
                         .max = Time::from_ns(max_.get())};
  }

 private:
  Tally& bucket(std::size_t index);

  Access access_;
  std::vector<Tally> buckets_;
  std::size_t first_bucket_ = 0;
  Tally count_;
  Tally total_;
  Tally min_{std::numeric_limits<std::int64_t>::max()};
  Tally max_;
};

}  // namespace gcmeter::core
