#include "core/distribution.hpp"

#include <algorithm>
#include <bit>

namespace gcmeter::core {
namespace {

constexpr unsigned fine_bits = 6;
constexpr std::size_t per_octave = std::size_t{1} << fine_bits;
constexpr std::int64_t largest = (std::int64_t{1} << 47) - 1;

constexpr std::size_t index_of(std::int64_t ns) {
  const auto value = static_cast<std::uint64_t>(std::min(ns, largest));
  const std::size_t shift = static_cast<std::size_t>(std::bit_width(value | per_octave)) - fine_bits - 1;
  return (shift * per_octave) + (value >> shift);
}

constexpr std::int64_t middle_of(std::size_t index) {
  const std::size_t shift = (std::max(index, per_octave) / per_octave) - 1;
  return static_cast<std::int64_t>(((index - (shift * per_octave)) << shift) + ((std::size_t{1} << shift) / 2));
}

}  // namespace

Distribution::Distribution(Access access)
    : access_{access}, buckets_(access == Access::shared ? index_of(largest) + 1 : 0) {}

Tally& Distribution::bucket(std::size_t index) {
  const std::size_t octave_start = index - (index % per_octave);
  if (buckets_.empty()) first_bucket_ = octave_start;
  if (index < first_bucket_) {
    buckets_.insert(buckets_.begin(), first_bucket_ - octave_start, Tally{});
    first_bucket_ = octave_start;
  }
  if (index - first_bucket_ >= buckets_.size()) buckets_.resize(octave_start + per_octave - first_bucket_);
  return buckets_[index - first_bucket_];
}

void Distribution::add(std::int64_t ns) {
  ns = std::max<std::int64_t>(ns, 0);
  bucket(index_of(ns)).add(1, access_);
  min_.lower_to(ns);
  max_.raise_to(ns);
  total_.add(ns, access_);
  // Last, so that whoever sees a sample counted sees the rest of it.
  count_.add(1, access_);
}

void Distribution::add_zeros(std::int64_t count) {
  if (count <= 0) return;
  bucket(0).add(count, access_);
  min_.lower_to(0);
  count_.add(count, access_);
}

void Distribution::add(const Distribution& other) {
  for (std::size_t i = 0; i < other.buckets_.size(); ++i)
    bucket(other.first_bucket_ + i).add(other.buckets_[i].get(), access_);
  min_.lower_to(other.min_.get());
  max_.raise_to(other.max_.get());
  total_.add(other.total(), access_);
  count_.add(other.count(), access_);
}

std::int64_t Distribution::count_from(std::int64_t ns) const {
  std::int64_t samples = 0;
  for (std::size_t i = std::max(index_of(ns), first_bucket_) - first_bucket_; i < buckets_.size(); ++i)
    samples += buckets_[i].get();
  return samples;
}

std::int64_t Distribution::quantile(std::int64_t per_mille) const {
  const std::int64_t samples = count();
  std::int64_t rank = std::max<std::int64_t>(1, ((samples * per_mille) + 999) / 1000);
  const std::int64_t min = min_.get();
  const std::int64_t max = max_.get();
  if (rank >= samples) return max;
  for (std::size_t index = index_of(min); index <= index_of(max); ++index) {
    rank -= buckets_[index - first_bucket_].get();
    if (rank <= 0) return std::clamp(middle_of(index), min, max);
  }
  return max;
}

}  // namespace gcmeter::core
