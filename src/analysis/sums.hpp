#pragma once

#include <optional>

namespace gcmeter::analysis {

/// Unknown if either is.
template <class T>
std::optional<T> sum(const std::optional<T>& a, const std::optional<T>& b) {
  if (!a || !b) return std::nullopt;
  return *a + *b;
}

/// How much a counter rose. Unknown if either reading is, or if the counter went back.
template <class T>
std::optional<T> rise(const std::optional<T>& before, const std::optional<T>& after) {
  if (!before || !after || *after < *before) return std::nullopt;
  return *after - *before;
}

}  // namespace gcmeter::analysis
