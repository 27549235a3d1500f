#include "sources/resident/glibc_malloc.hpp"

#include <algorithm>

namespace gcmeter::sources::resident {
namespace {

constexpr std::uint64_t arena_size = 64 << 20U;
constexpr std::uint64_t header_size = 16;
constexpr std::uint64_t least_chunk = 32;
// The low bits of a chunk's size.
constexpr std::uint64_t previous_is_in_use = 1;
constexpr std::uint64_t has_own_mapping = 2;
constexpr std::uint64_t all_marks = 7;

struct ChunkHeader {
  std::uint64_t size_of_previous;  ///< If that one is free.
  std::uint64_t marked_size;
};

struct ArenaHeader {
  Address owner;
  Address previous;
  std::uint64_t size;
  std::uint64_t writable;
};

Address rounded_up_to(Address address, std::uint64_t unit) {
  return (address + unit - 1) / unit * unit;
}

/// Reads the headers of chunks in rising order, several pages at a time where they lie close together.
class Headers {
 public:
  Headers(const memory::Memory& memory, Address end) : memory_{memory}, end_{end} {}

  ChunkHeader at(Address chunk) {
    if (chunk - first_ >= held_.size() * header_size) {
      constexpr std::uint64_t ahead = 64 << 10U;
      const bool is_near = chunk - last_ < page_size();
      first_ = chunk;
      if (!is_near || !read_to(chunk + ahead)) memory::require(read_to(rounded_up_to(chunk + 1, page_size())));
    }
    last_ = chunk;
    return held_[(chunk - first_) / header_size];
  }

 private:
  bool read_to(Address end) {
    held_.resize((std::min(end, end_) - first_) / header_size);
    return !held_.empty() && memory_.read(first_, {reinterpret_cast<char*>(held_.data()), held_.size() * header_size});
  }

  const memory::Memory& memory_;
  Address end_;
  Address first_ = 0;
  Address last_ = 0;
  std::vector<ChunkHeader> held_;
};

/// It throws unless the sizes lead exactly to the end.
std::vector<Range> free_chunks_in(const memory::Memory& memory, Range chunks) {
  Headers headers{memory, chunks.end};
  std::vector<Range> free;
  memory::require((headers.at(chunks.begin).marked_size & previous_is_in_use) != 0);
  // An arena that has a successor ends in two headers without chunks.
  for (Address chunk = chunks.begin; chunk + least_chunk < chunks.end;) {
    const std::uint64_t marked = headers.at(chunk).marked_size;
    const std::uint64_t size = marked & ~all_marks;
    memory::require(size >= least_chunk && size % header_size == 0 && size <= chunks.end - chunk &&
                    (marked & has_own_mapping) == 0);
    // The last one is the room that has not been handed out. The header of any other's successor says if it is free.
    const ChunkHeader next = chunk + size == chunks.end ? ChunkHeader{size, 0} : headers.at(chunk + size);
    if (size > page_size() && (next.marked_size & previous_is_in_use) == 0 && next.size_of_previous == size)
      free.push_back({chunk, chunk + size});
    chunk += size;
  }
  return free;
}

}  // namespace

std::vector<Arena> arenas_in(const memory::Memory& memory, Range range) {
  // An owner's state follows the header of its first arena. It has about this size in all versions of glibc.
  constexpr std::uint64_t least_state = 2176;
  constexpr std::uint64_t farthest_state = 64;
  std::vector<Arena> arenas;
  for (Address start = rounded_up_to(range.begin, arena_size); start - range.begin < range.size();
       start += arena_size) {
    const ArenaHeader header = memory::or_nothing([&] { return memory.at<ArenaHeader>(start); });
    const std::uint64_t owner_at = header.owner % arena_size;
    if (owner_at < sizeof header || owner_at > farthest_state || header.previous % arena_size != 0 ||
        header.size < page_size() || header.size > header.writable || header.writable > arena_size ||
        header.writable % page_size() != 0)
      continue;
    const Address first = header.owner - owner_at == start ? header.owner + least_state : start + sizeof header;
    arenas.push_back({{start, start + header.writable}, {rounded_up_to(first, header_size), start + header.size}});
  }
  return arenas;
}

std::vector<Range> mapped_chunks_in(const memory::Memory& memory, Range range) {
  // The kernel merges neighbouring mappings, so one may begin at any page. Smaller sizes would match stray data.
  constexpr std::uint64_t least_mapped = 16 << 10U;
  std::vector<Range> chunks;
  for (Address page = range.begin; page < range.end;) {
    ChunkHeader header{};
    const bool is_read = memory.read(page, {reinterpret_cast<char*>(&header), sizeof header});
    const std::uint64_t size = header.marked_size - has_own_mapping;
    const bool is_chunk = is_read && header.size_of_previous == 0 && size % page_size() == 0 && size >= least_mapped &&
                          size <= range.end - page;
    if (is_chunk) chunks.push_back({page, page + size});
    page += is_chunk ? size : page_size();
  }
  return chunks;
}

std::optional<std::int64_t> freed_in(const memory::Memory& memory, const Arena& arena,
                                     const std::function<bool(Address)>& is_resident) {
  // Versions of glibc differ in where the first chunk is, and a busy arena may take a second try.
  constexpr std::uint64_t places = 3;
  constexpr std::uint64_t kept_in_a_free_chunk = 48;
  for (std::uint64_t attempt = 0; attempt < 2 * places; ++attempt) {
    const Range chunks{arena.chunks.begin + (attempt % places * header_size), arena.chunks.end};
    const auto free = memory::or_nothing([&] { return std::optional{free_chunks_in(memory, chunks)}; });
    if (!free) continue;
    std::uint64_t bytes = 0;
    for (const Range chunk : *free) {
      for (Address page = rounded_up_to(chunk.begin + kept_in_a_free_chunk, page_size());
           page + page_size() <= chunk.end; page += page_size())
        bytes += is_resident(page) ? page_size() : 0;
    }
    return static_cast<std::int64_t>(bytes);
  }
  return std::nullopt;
}

}  // namespace gcmeter::sources::resident
