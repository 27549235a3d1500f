#pragma once

#include <sys/mman.h>

#include <atomic>
#include <cstddef>
#include <ctime>

namespace gcmeter::detail {

/// A table with room for very many threads, which costs time and memory only for the most that it has held at once.
/// A `Slot` is all zero bits at first, and is free while its `clock` is 0.
template <class Slot>
class ThreadSlots {
 public:
  explicit ThreadSlots(std::size_t capacity) : capacity_{capacity} {
    // A limit on address space may allow less.
    while (capacity_ > 0 && (slots_ = reserve(capacity_)) == nullptr) capacity_ /= 2;
  }
  ThreadSlots(const ThreadSlots&) = delete;
  ThreadSlots& operator=(const ThreadSlots&) = delete;
  ~ThreadSlots() {
    if (slots_) ::munmap(slots_, capacity_ * sizeof(Slot));
  }

  /// Over the slots that have ever been claimed.
  Slot* begin() const { return slots_; }
  Slot* end() const { return slots_ + used_.load(); }
  Slot& operator[](std::size_t index) const { return slots_[index]; }

  /// The first slot that was free, now holding the clock. Null if there is none.
  Slot* claim(clockid_t clock) {
    for (std::size_t index = 0; index < capacity_; ++index) {
      // `end()` covers a slot before it gets an owner, so that no search can miss that owner.
      if (std::size_t used = index; used_ == index) used_.compare_exchange_strong(used, index + 1);
      clockid_t free = 0;
      if (slots_[index].clock == free && slots_[index].clock.compare_exchange_strong(free, clock))
        return &slots_[index];
    }
    return nullptr;
  }

 private:
  static Slot* reserve(std::size_t count) {
    void* memory = ::mmap(nullptr, count * sizeof(Slot), PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) return nullptr;
    // The first thread would otherwise cost a huge page.
    ::madvise(memory, count * sizeof(Slot), MADV_NOHUGEPAGE);
    return static_cast<Slot*>(memory);
  }

  std::size_t capacity_;
  Slot* slots_ = nullptr;
  std::atomic<std::size_t> used_ = 0;
};

}  // namespace gcmeter::detail
