#include "sources/resident/pages.hpp"

#include <unistd.h>

#include <algorithm>

namespace gcmeter::sources::resident {
namespace {

constexpr std::uint64_t is_present = std::uint64_t{1} << 63U;
constexpr std::uint64_t is_of_a_file = std::uint64_t{1} << 61U;
constexpr std::uint64_t is_exclusive = std::uint64_t{1} << 56U;

/// As many as could be read.
std::span<const std::uint64_t> read_entries(const File& pagemap, std::uint64_t first_page,
                                            std::span<std::uint64_t> entries) {
  const ssize_t size = ::pread(pagemap.descriptor(), entries.data(), entries.size_bytes(),
                               static_cast<off_t>(first_page * sizeof(std::uint64_t)));
  return entries.first(static_cast<std::size_t>(std::max<ssize_t>(size, 0)) / sizeof(std::uint64_t));
}

}  // namespace

std::uint64_t page_size() {
  static const auto size = static_cast<std::uint64_t>(::getpagesize());
  return size;
}

Pages::Count Pages::anonymous_in(Range range) const {
  std::array<std::uint64_t, 2 * block> buffer;
  Count pages;
  const std::uint64_t end = range.end / page_size();
  for (std::uint64_t page = range.begin / page_size(); page < end; page += buffer.size()) {
    for (const std::uint64_t entry :
         read_entries(pagemap_, page, std::span{buffer}.first(std::min<std::uint64_t>(buffer.size(), end - page)))) {
      if ((entry & (is_present | is_of_a_file)) != is_present) continue;
      ++pages.bytes;
      pages.shared += (entry & is_exclusive) == 0 ? 1 : 0;
    }
  }
  const auto size = static_cast<std::int64_t>(page_size());
  return {pages.bytes * size, pages.shared * size};
}

bool Pages::is_resident(Address address) const {
  const std::uint64_t page = address / page_size();
  const auto [known, is_new] = blocks_.try_emplace(page / block);
  if (is_new) {
    std::array<std::uint64_t, block> buffer;
    for (std::size_t i = 0; const std::uint64_t entry : read_entries(pagemap_, page - (page % block), buffer))
      known->second[i++] = (entry & is_present) != 0;
  }
  return known->second[page % block];
}

bool ResidentMemory::read(Address from, std::span<char> bytes) const {
  for (Address page = from - (from % page_size()); page < from + bytes.size(); page += page_size()) {
    if (!pages_.is_resident(page)) return false;
  }
  return source_.read(from, bytes);
}

}  // namespace gcmeter::sources::resident
