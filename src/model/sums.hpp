#pragma once

#include <algorithm>
#include <optional>
#include <vector>

namespace gcmeter {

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

/// Gives `known` the other value, unless it has one already.
template <class T>
void fill(std::optional<T>& known, const std::optional<T>& other) {
  if (!known) known = other;
}

template <class T>
void append_new(std::vector<T>& total, const std::vector<T>& part) {
  for (const T& item : part) {
    if (std::ranges::find(total, item) == total.end()) total.push_back(item);
  }
}

}  // namespace gcmeter
