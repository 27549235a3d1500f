#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <stdexcept>
#include <string>
#include <string_view>

#include "core/groups.hpp"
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
  GroupTable() {
    using namespace core::groups;
    for (const std::string_view name :
         {gc_parallel_workers, gc_conc_mark, gc_conc_refine, gc_service, conc_dedup, vm}) {
      append(name, name != vm);
    }
  }

  GroupId add(std::string_view name, bool gc) {
    const auto refuse = [name](const char* why) {
      throw std::invalid_argument{"gcmeter: the group \"" + std::string{name} + "\" " + why};
    };
    const auto is_allowed = [](char c) {
      return c == '_' || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
    };
    if (name.empty() || name.size() >= sizeof(Group::name) || !std::ranges::all_of(name, is_allowed)) {
      refuse("needs a name of 1 to 31 letters, digits and underscores");
    }
    const std::scoped_lock lock{adding_};
    const bool taken = std::ranges::any_of(groups_, [&](const Group& group) { return name == group.name.data(); });
    if (taken || core::groups::is_remainder(name) || name == core::groups::gc_operations) refuse("exists already");
    if (size_ == groups_.size()) refuse("is one too many");
    return append(name, gc);
  }

  std::size_t size() const { return size_; }
  Group& operator[](std::size_t index) { return groups_[index]; }
  const Group& operator[](std::size_t index) const { return groups_[index]; }

 private:
  GroupId append(std::string_view name, bool gc) {
    Group& group = groups_.at(size_);
    name.copy(group.name.data(), group.name.size() - 1);
    group.gc = gc;
    return static_cast<GroupId>(size_++);
  }

  std::array<Group, max_groups> groups_;
  std::atomic<std::size_t> size_ = 0;
  std::mutex adding_;
};

}  // namespace gcmeter::detail
