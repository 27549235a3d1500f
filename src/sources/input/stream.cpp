#include "sources/input/stream.hpp"

#include <unistd.h>

#include <algorithm>

#include "model/result.hpp"

namespace gcmeter::sources::input {
namespace {

constexpr std::size_t block = std::size_t{128} << 10U;

std::size_t checked(ssize_t size) {
  if (size < 0) throw InputError{"{}", last_error()};
  return static_cast<std::size_t>(size);
}

}  // namespace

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
    if (begin_ > 0) {
      std::copy(buffer_.data() + begin_, buffer_.data() + end_, buffer_.data());
      end_ -= std::exchange(begin_, 0);
    }
    // It grows with what has come, not with what is asked for: a damaged size field asks for anything.
    if (buffer_.size() - end_ < block / 2) buffer_.resize(end_ + std::clamp(size - end_, block, std::max(end_, block)));
    const std::size_t got = read_(std::span{buffer_}.subspan(end_));
    end_ += got;
    ended_ = got == 0;
  }
  return {buffer_.data() + begin_, end_ - begin_};
}

std::string_view Stream::take() {
  const std::string_view bytes = peek(1);
  skip(bytes.size());
  return bytes;
}

}  // namespace gcmeter::sources::input
