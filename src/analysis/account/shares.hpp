#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>

#include "model/costs.hpp"

namespace gcmeter::analysis {

/// Nanoseconds as a real number, so that shares of them can be taken.
template <class Tag>
double real_ns(Duration<Tag> time) {
  return static_cast<double>(time.ns());
}

inline WallTime wall_time(double ns) {
  return WallTime::from_ns(static_cast<std::int64_t>(std::clamp(ns, 0.0, 9e18)));
}

/// Shares `total` out in proportion to the weights, to the nanosecond. With no weights, all of it is `unknown`.
template <class Key>
model::Each<Key> share_out(WallTime total, const model::Each<Key, double>& weights) {
  model::Each<Key> times;
  const double sum = std::reduce(weights.values.begin(), weights.values.end());
  if (sum <= 0) {
    times[Key::unknown] = total;
    return times;
  }
  const double factor = real_ns(total) / sum;
  WallTime left = total;
  Key largest = Key::unknown;
  for (const Key key : model::Each<Key>::keys) {
    if (weights[key] <= 0) continue;
    times[key] = std::min(wall_time(weights[key] * factor), left);
    left = left - times[key];
    if (weights[key] > weights[largest]) largest = key;
  }
  times[largest] += left;
  return times;
}

}  // namespace gcmeter::analysis
