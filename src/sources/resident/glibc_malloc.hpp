#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "sources/resident/pages.hpp"

/// What glibc's malloc holds, read without its locks. Only the headers of its chunks are looked at.
namespace gcmeter::sources::resident {

/// A stretch of chunks that lie one after the other.
struct Arena {
  Range mapped;
  Range chunks;  ///< The first of them begins a little after the start of this.
};

/// The arenas that threads other than the first have, of those that begin in the range.
std::vector<Arena> arenas_in(const memory::Memory& memory, Range range);
/// The large allocations in the range, which have mappings of their own.
std::vector<Range> mapped_chunks_in(const memory::Memory& memory, Range range);

/// The bytes of whole resident pages in free chunks. Nothing if the chunks changed too much as they were read.
std::optional<std::int64_t> freed_in(const memory::Memory& memory, const Arena& arena,
                                     const std::function<bool(Address)>& is_resident);

}  // namespace gcmeter::sources::resident
