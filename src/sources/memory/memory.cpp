#include "sources/memory/memory.hpp"

#include <sys/uio.h>

#include <algorithm>

namespace gcmeter::sources::memory {

std::string Memory::bytes(Address address, std::size_t size) const {
  std::string bytes(size, '\0');
  require(read(address, bytes));
  return bytes;
}

std::string Memory::text(Address address) const {
  constexpr std::size_t longest = 128;
  // No aligned piece crosses into a page that may be missing.
  constexpr std::size_t piece = 64;
  std::string text;
  while (address != 0 && text.find('\0') == std::string::npos) {
    require(text.size() <= longest);
    text += bytes(address + text.size(), piece - ((address + text.size()) % piece));
  }
  text.resize(std::min(text.size(), text.find('\0')));
  return text;
}

bool ProcessMemory::read(Address from, std::span<char> bytes) const {
  const iovec local{bytes.data(), bytes.size()};
  const iovec remote{reinterpret_cast<void*>(from), bytes.size()};  // NOLINT(performance-no-int-to-ptr)
  return ::process_vm_readv(pid_, &local, 1, &remote, 1, 0) == std::ssize(bytes);
}

bool CachedMemory::read(Address from, std::span<char> bytes) const {
  constexpr std::size_t most_pages = 2048;
  while (!bytes.empty()) {
    const std::size_t offset = from % page_size;
    if (pages_.size() > most_pages) return false;
    const auto [page, is_new] = pages_.try_emplace(from - offset);
    if (is_new && !source_.read(page->first, page->second)) {
      pages_.erase(page);
      return false;
    }
    const std::size_t count = std::min(bytes.size(), page_size - offset);
    std::ranges::copy(std::span{page->second}.subspan(offset, count), bytes.begin());
    bytes = bytes.subspan(count);
    from += count;
  }
  return true;
}

}  // namespace gcmeter::sources::memory
