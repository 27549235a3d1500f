#pragma once

#include <optional>

#include "gcmeter/time.hpp"

namespace gcmeter::core {

using gcmeter::CpuTime;
using gcmeter::Duration;
using gcmeter::WallTime;
using gcmeter::WorkerTime;

/// `part / whole`, or nothing when `whole` is not positive.
template <class A, class B>
constexpr std::optional<double> ratio(Duration<A> part, Duration<B> whole) {
  if (whole.ns() <= 0) return std::nullopt;
  return static_cast<double>(part.ns()) / static_cast<double>(whole.ns());
}

}  // namespace gcmeter::core
