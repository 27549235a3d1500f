#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "sources/file.hpp"

namespace gcmeter::sources::input {

/// For a large buffer that is about to be filled. Faulting it in by small pages can cost more than the work on it.
void prefer_huge_pages(void* buffer, std::size_t size);

/// Bytes in order, with a window on those that come next.
class Stream {
 public:
  /// Fills some of a buffer, and returns how much: 0 at the end. It may throw `InputError`.
  using Read = std::function<std::size_t(std::span<char>)>;

  explicit Stream(Read read) : read_{std::move(read)} {}

  static Stream of_file(std::shared_ptr<const File> file);
  static Stream of_range(std::shared_ptr<const File> file, std::uint64_t offset, std::uint64_t size);
  /// The bytes must outlive it.
  static Stream of_bytes(std::string_view bytes);

  /// At least `size` bytes unless the stream ends first, and often more. They last until the next `peek`.
  std::string_view peek(std::size_t size);
  void skip(std::size_t size) { begin_ += size; }
  /// Skips and returns whatever comes next.
  std::string_view take();

  /// Set, once the end is reached, if it came early because the data is cut or damaged.
  std::shared_ptr<std::optional<std::string>> damage = std::make_shared<std::optional<std::string>>();
  /// If it is decompressed: how many bytes of the outermost layer have been read.
  std::shared_ptr<std::uint64_t> packed;

 private:
  Read read_;
  std::unique_ptr<char[]> buffer_;  // NOLINT(modernize-avoid-c-arrays): a vector would write to all of it.
  std::size_t capacity_ = 0;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  bool ended_ = false;
};

}  // namespace gcmeter::sources::input
