#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string_view>

#include "model/collector.hpp"

namespace gcmeter::runtimes::hotspot {

class CollectorSet {
 public:
  constexpr CollectorSet(std::initializer_list<model::Collector> members) {
    for (const model::Collector member : members) bits_ |= bit(member);
  }
  static constexpr CollectorSet all() { return CollectorSet{~0U}; }

  constexpr bool contains(model::Collector collector) const { return (bits_ & bit(collector)) != 0; }
  constexpr CollectorSet operator&(CollectorSet other) const { return CollectorSet{bits_ & other.bits_}; }
  constexpr bool operator==(const CollectorSet&) const = default;
  /// The member that comes first in `model::Collector`.
  std::optional<model::Collector> first() const;

 private:
  constexpr explicit CollectorSet(unsigned bits) : bits_{bits} {}
  static constexpr unsigned bit(model::Collector collector) { return 1U << static_cast<unsigned>(collector); }

  unsigned bits_ = 0;
};

/// One kind of HotSpot thread.
struct ThreadRole {
  /// The name before the kernel's limit is applied. '%' stands for the thread's number.
  std::string_view name;
  std::string_view group;
  CollectorSet collectors = CollectorSet::all();
  /// Only the generational mode of its collector has it.
  bool generational = false;
  /// It starts before the VM thread or never.
  bool early = false;
};

std::span<const ThreadRole> thread_roles();

/// The role that a name from /proc suggests, if any. An application is free to use the same names.
const ThreadRole* find_role(std::string_view thread_name);

/// The group that every JVM with this collector has a thread in from its start, if there is one.
std::optional<std::string_view> essential_group(model::Collector collector);

}  // namespace gcmeter::runtimes::hotspot
