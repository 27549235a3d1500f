#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <exception>
#include <span>
#include <thread>
#include <utility>
#include <vector>

#include "model/result.hpp"

namespace gcmeter::sources::heap_dump {

/// An object, by its rank among the addresses or by its place in a walk.
using Node = std::uint32_t;
inline constexpr Node no_node = UINT32_MAX;

/// A large array of zeros. It is in huge pages, since it is read at random, and the kernel gets it back as soon as it
/// goes.
template <class Number>
class Array : public std::span<Number> {
 public:
  Array() = default;
  explicit Array(std::size_t count) {
    void* start = ::mmap(nullptr, bytes_for(count), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) throw InputError{"there is not enough memory for it"};
    ::madvise(start, bytes_for(count), MADV_HUGEPAGE);
    view() = {static_cast<Number*>(start), count};
  }
  Array(Array&& other) noexcept : std::span<Number>{std::exchange(other.view(), {})} {}
  Array& operator=(Array&& other) noexcept {
    const Array old{std::move(*this)};
    view() = std::exchange(other.view(), {});
    return *this;
  }
  Array(const Array&) = delete;
  Array& operator=(const Array&) = delete;
  ~Array() {
    if (this->data() != nullptr) ::munmap(static_cast<void*>(this->data()), bytes_for(this->size()));
  }

 private:
  static std::size_t bytes_for(std::size_t count) { return std::max<std::size_t>(count, 1) * sizeof(Number); }
  std::span<Number>& view() { return *this; }
};

/// Where each node's part of a list begins. It takes four bytes a node even where the list has more than 2^32 items.
template <class Low = std::uint32_t>
class Offsets {
 public:
  Offsets() = default;
  /// From the count for each node, and one more entry.
  explicit Offsets(Array<Low> counts) : low{std::move(counts)} {
    Low sum = 0;
    for (std::size_t node = 0; node < low.size(); ++node) {
      const Low count = std::exchange(low[node], sum);
      if (__builtin_add_overflow(sum, count, &sum)) carries_.push_back(node + 1);
    }
  }

  std::uint64_t operator[](std::size_t node) const {
    if (carries_.empty()) return low[node];
    const auto high = static_cast<std::uint64_t>(std::ranges::upper_bound(carries_, node) - carries_.begin());
    return (high << (8 * sizeof(Low))) + low[node];
  }
  std::uint64_t total() const { return (*this)[low.size() - 1]; }

  Array<Low> low;

 private:
  std::vector<std::size_t> carries_;
};

inline std::size_t worker_count() {
  constexpr unsigned most = 16;
  return std::clamp(std::thread::hardware_concurrency(), 1U, most);
}

/// Calls `work(worker, item)` for each item below the count, on all CPUs. It throws what one of them did.
template <class Work>
void in_parallel(std::size_t count, const Work& work) {
  std::atomic<std::size_t> next = 0;
  std::vector<std::exception_ptr> failures(worker_count());
  const auto run = [&](std::size_t worker) {
    try {
      for (std::size_t item = next++; item < count; item = next++) work(worker, item);
    } catch (...) {
      failures[worker] = std::current_exception();
      next = count;
    }
  };
  {
    std::vector<std::jthread> others;
    for (std::size_t worker = 1; worker < std::min(worker_count(), count); ++worker) others.emplace_back(run, worker);
    run(0);
  }
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace gcmeter::sources::heap_dump
