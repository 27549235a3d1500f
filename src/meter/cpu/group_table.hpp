#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <string_view>

#include "gcmeter/cpu.hpp"

namespace gcmeter::detail {

struct Group {
  std::array<char, 32> name{};
  bool gc = false;
  std::atomic<std::int64_t> threads = 0;  ///< All that were ever in it.
  std::atomic<bool> clock_failed = false;
  std::atomic<std::int64_t> cpu_ns = 0;
  std::atomic<std::int64_t> operations_ns = 0;
};

/// The standard groups, and then the host's. Only `add` takes a lock.
class GroupTable {
 public:
  GroupTable();

  GroupId add(std::string_view name, bool gc);

  std::size_t size() const { return size_; }
  Group& operator[](std::size_t index) { return groups_[index]; }
  const Group& operator[](std::size_t index) const { return groups_[index]; }

 private:
  GroupId append(std::string_view name, bool gc);

  std::array<Group, max_groups> groups_;
  std::atomic<std::size_t> size_ = 0;
  std::mutex adding_;
};

}  // namespace gcmeter::detail
