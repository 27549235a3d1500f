#pragma once

#include <bit>
#include <initializer_list>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "model/observation.hpp"

/// Finds a JVM's own threads, and tells them from application threads that have the same names.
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
  std::optional<model::Collector> first() const {
    if (bits_ == 0) return std::nullopt;
    return static_cast<model::Collector>(std::countr_zero(bits_));
  }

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

/// The role of each of `observation.threads`, or null for an application thread.
std::vector<const ThreadRole*> jvm_roles(const model::Observation& observation,
                                         std::optional<model::Collector> collector);

/// The collector whose threads the JVM started with. Nothing if it has none, like Serial and Epsilon.
std::optional<model::Collector> collector_by_threads(const model::Observation& observation);

/// Whether the roles account for the VM thread and the collector's workers, so that GC CPU can be stated.
bool gc_threads_are_named(const model::Observation& observation, std::optional<model::Collector> collector,
                          const std::vector<const ThreadRole*>& roles);

}  // namespace gcmeter::runtimes::hotspot
