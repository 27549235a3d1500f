#include "sources/input/stream.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "model/result.hpp"

namespace gcmeter::sources::input {
namespace {

constexpr std::size_t block = std::size_t{128} << 10U;
constexpr std::size_t large_chunk = std::size_t{16} << 20U;

std::size_t checked(ssize_t size) {
  if (size < 0) throw InputError{"{}", last_error()};
  return static_cast<std::size_t>(size);
}

}  // namespace

void prefer_huge_pages(void* buffer, std::size_t size) {
  constexpr std::size_t huge_page = std::size_t{2} << 20U;
  if (std::align(huge_page, huge_page, buffer, size)) ::madvise(buffer, size - (size % huge_page), MADV_HUGEPAGE);
}

Stream Stream::of_file(std::shared_ptr<const File> file) {
  return Stream{[file = std::move(file)](std::span<char> buffer) {
    return checked(::read(file->descriptor(), buffer.data(), buffer.size()));
  }};
}

Stream Stream::of_range(std::shared_ptr<const File> file, std::uint64_t offset, std::uint64_t size) {
  return Stream{[file = std::move(file), offset, end = offset + size](std::span<char> buffer) mutable {
    const std::size_t wanted = std::min<std::uint64_t>(buffer.size(), end - offset);
    const std::size_t got = checked(::pread(file->descriptor(), buffer.data(), wanted, static_cast<off_t>(offset)));
    offset += got;
    return got;
  }};
}

Stream Stream::of_bytes(std::string_view bytes) {
  return Stream{[bytes](std::span<char> buffer) mutable {
    const std::size_t size = bytes.copy(buffer.data(), buffer.size());
    bytes.remove_prefix(size);
    return size;
  }};
}

std::string_view Stream::peek(std::size_t size) {
  while (end_ - begin_ < size && !ended_) {
    char* const unread = buffer_.get() + begin_;
    end_ -= std::exchange(begin_, 0);
    if (capacity_ - end_ < block / 2 || capacity_ < std::min(size, large_chunk)) {
      // A damaged size field asks for anything, so beyond the usual size of a chunk it grows with what has come. The
      // next chunk may be a little larger.
      capacity_ = end_ + std::clamp(size + (size / 8) - end_, block, std::max(end_, large_chunk));
      auto larger = std::make_unique_for_overwrite<char[]>(capacity_);  // NOLINT(modernize-avoid-c-arrays)
      prefer_huge_pages(larger.get(), capacity_);
      std::copy_n(unread, end_, larger.get());
      buffer_ = std::move(larger);
    } else if (unread != buffer_.get()) {
      std::copy(unread, unread + end_, buffer_.get());
    }
    const std::size_t got = read_({buffer_.get() + end_, capacity_ - end_});
    end_ += got;
    ended_ = got == 0;
  }
  return {buffer_.get() + begin_, end_ - begin_};
}

std::string_view Stream::take() {
  const std::string_view bytes = peek(1);
  skip(bytes.size());
  return bytes;
}

}  // namespace gcmeter::sources::input
