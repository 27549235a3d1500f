#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <vector>

/// The index of an object. 0 is null.
using Ref = std::uint32_t;

struct Object {
  Ref left = 0;
  Ref right = 0;
  std::uint64_t value = 0;
};

struct Heap {
  static constexpr std::size_t block_size = 4096;
  static constexpr std::size_t blocks = 512;
  static constexpr std::size_t capacity = block_size * blocks;

  /// True for the one thread that is first.
  bool mark(Ref ref) { return ref != 0 && !marks[ref].exchange(true, std::memory_order_relaxed); }

  /// Returns the block's unmarked objects, and clears its marks.
  std::vector<Ref> sweep(std::size_t block) {
    std::vector<Ref> free;
    for (auto ref = static_cast<Ref>(block * block_size); ref < (block + 1) * block_size; ++ref) {
      if (ref != 0 && !marks[ref].load(std::memory_order_relaxed)) free.push_back(ref);
      marks[ref].store(false, std::memory_order_relaxed);
    }
    return free;
  }

  std::vector<Object> objects = std::vector<Object>(capacity);
  std::vector<std::atomic<bool>> marks = std::vector<std::atomic<bool>>(capacity);
  std::vector<Ref> roots = std::vector<Ref>(256);
};
