#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <utility>

namespace gcmeter::analysis {

/// An upper bound of the live set at the time when most was alive.
///
/// Only a collection of the whole heap shows what is alive. Between two of those the heap fills with promoted objects,
/// which may be garbage or a peak that no collection saw. A level that the heap reaches again and again is taken for
/// garbage. One that it reaches once, far above all that was ever shown to be alive, leaves the live set unknown.
class LiveSet {
 public:
  /// A collection of the whole heap left so much. A later step of the same collection takes the place of this one.
  void add_whole(std::int64_t live, std::optional<std::int64_t> gc_id) {
    if (!gc_id || gc_id != last_id_) most_ = std::max(most_, last_);
    last_ = live;
    last_id_ = gc_id;
    // The collection just before this one left what this one has now looked at, and may have failed.
    peaks_ = highest_two_with(open_peak_);
    open_peak_ = last_partial_ = 0;
  }
  /// Any other collection left so much.
  void add_partial(std::int64_t in_use) { open_peak_ = std::max(open_peak_, std::exchange(last_partial_, in_use)); }

  std::optional<std::int64_t> bound() const {
    const std::optional<std::int64_t> most = std::max(most_, last_);
    if (!most) return std::nullopt;
    const std::int64_t tail = std::max(open_peak_, last_partial_);
    const auto [highest, second] = highest_two_with(tail);
    // Nothing has shown what the heap has gained since the last such collection to be garbage.
    if (highest - *most <= *most / 2) return std::max(*most, tail > peaks_[0] ? tail : 0);
    return highest - second <= second / 2 ? most : std::nullopt;
  }

 private:
  std::array<std::int64_t, 2> highest_two_with(std::int64_t peak) const {
    return {std::max(peaks_[0], peak), std::max(peaks_[1], std::min(peaks_[0], peak))};
  }

  std::optional<std::int64_t> most_;
  std::optional<std::int64_t> last_;
  std::optional<std::int64_t> last_id_;
  std::array<std::int64_t, 2> peaks_{};  ///< The two highest of the stretches between such collections.
  std::int64_t open_peak_ = 0;           ///< Of the stretch since the last one, without its latest collection.
  std::int64_t last_partial_ = 0;
};

}  // namespace gcmeter::analysis
