#pragma once

#include <bitset>
#include <unordered_map>

#include "sources/file.hpp"
#include "sources/memory/memory.hpp"

/// Splits the resident memory of a live process into its parts.
namespace gcmeter::sources::resident {

using memory::Address;
using memory::Range;

std::uint64_t page_size();

/// Which pages of a process are resident, from its `pagemap`. Each read is small, because the kernel holds a lock of
/// the process during it.
class Pages {
 public:
  struct Count {
    std::int64_t bytes = 0;
    /// Of those, the ones that are mapped elsewhere too. The page of zeros is such a one, and is nobody's memory.
    std::int64_t shared = 0;
  };

  explicit Pages(File pagemap) : pagemap_{std::move(pagemap)} {}

  /// The resident pages that are not those of a file.
  Count anonymous_in(Range range) const;
  /// The answer is kept, with that for the pages around it.
  bool is_resident(Address address) const;

 private:
  static constexpr std::size_t block = 512;

  File pagemap_;
  mutable std::unordered_map<std::uint64_t, std::bitset<block>> blocks_;
};

/// Refuses to read a page that is not resident, since that would make it so.
class ResidentMemory : public memory::Memory {
 public:
  /// Both must outlive it.
  ResidentMemory(const memory::Memory& source, const Pages& pages) : source_{source}, pages_{pages} {}
  bool read(Address from, std::span<char> bytes) const override;

 private:
  const memory::Memory& source_;
  const Pages& pages_;
};

}  // namespace gcmeter::sources::resident
