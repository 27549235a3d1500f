#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "sources/file.hpp"
#include "sources/input/stream.hpp"

namespace gcmeter::sources::input {

/// One that has no name, and so is never left behind. If it cannot be made, the first write says so.
File temporary_file();
/// It throws `InputError`.
void write_temporary(const File& file, std::string_view bytes);

/// Bytes that are put aside to be read again. The first few MiB stay in memory, and the rest go to a temporary file
/// that has no name. It throws `InputError`.
class Spool {
 public:
  void append(std::string_view bytes);
  std::uint64_t size() const { return size_; }
  /// Whether so many more bytes would leave the disk as much room as the spool takes.
  bool has_room_for(std::size_t more) const;

  /// Gives the disk its room back. Those bytes are not read again.
  void release(std::uint64_t offset, std::uint64_t size) const;

  /// Fills some of the buffer from that offset, and returns how much: 0 at the end.
  std::size_t read(std::uint64_t offset, std::span<char> buffer) const;
  static Stream stream_of(std::shared_ptr<const Spool> spool, std::uint64_t offset, std::uint64_t size);

 private:
  std::string first_;
  File rest_;
  std::uint64_t size_ = 0;
};

}  // namespace gcmeter::sources::input
