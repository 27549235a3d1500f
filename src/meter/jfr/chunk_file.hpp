#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <system_error>

#include "meter/files.hpp"

namespace gcmeter::detail::jfr {

/// A recording of one chunk, which is whole between any two system calls of an append.
///
/// The JDK's tools reject a file that is longer or shorter than its header says, and no call changes both. So the file
/// grows in large steps, and ends in a padding event. New events are written inside the padding, and last of all over
/// its start. Only a kill in the middle of a resize leaves its size wrong.
class ChunkFile {
 public:
  explicit ChunkFile(const std::string& path);

  /// Writes the header, the metadata and the first events. They end at `used()`.
  std::error_code begin(std::string_view events);
  std::error_code append(std::string_view events, std::uint64_t size_limit);
  /// For fields of a fixed width.
  std::error_code overwrite(std::uint64_t offset, std::string_view bytes) { return write_at(file_, offset, bytes); }
  std::error_code set_duration(std::int64_t ns);
  /// Cuts off the padding.
  std::error_code close();

  std::uint64_t used() const { return used_; }
  /// What `append` needs besides the events.
  static constexpr std::uint64_t padding_size = 6;

 private:
  std::error_code grow(std::uint64_t size);
  std::error_code set_size_in_header(std::uint64_t size);

  Descriptor file_;
  std::error_code open_error_;
  std::uint64_t used_ = 0;
  std::uint64_t size_ = 0;
};

}  // namespace gcmeter::detail::jfr
