#pragma once

#include <string>
#include <vector>

#include "sources/memory/vm_tables.hpp"

namespace gcmeter::sources::memory {

/// Follows ZGC's pointers. A pointer keeps the old address of an object that has moved, until the application next
/// loads it or the next cycle marks it. Its colour says whether that can be so, and forwarding tables have the new
/// address.
class ZHeap {
 public:
  /// Both must outlive it. Every call may throw `Unreadable`.
  ZHeap(const Memory& memory, const VmTables& vm, bool has_generations);

  /// Where the object may be, most likely first.
  std::vector<Address> places_of(Address coloured) const;

 private:
  /// The entries for one page.
  struct Forwarding {
    std::uint64_t page_start = 0;
    Address entries = 0;
    std::uint64_t length = 0;
  };

  /// Of a name without its first letter.
  std::uint64_t vm(const std::string& name) const { return vm_(letter_ + name); }
  std::uint64_t global(const std::string& name) const;
  std::vector<Forwarding> forwardings_for(std::uint64_t offset) const;
  std::vector<Address> maps_of_forwardings(Address collector, Address page_table) const;

  const Memory& memory_;
  const VmTables& vm_;
  bool has_generations_;
  std::string letter_;
  bool is_jdk_11_;
};

}  // namespace gcmeter::sources::memory
