#pragma once

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>

#include "core/files.hpp"

namespace gcmeter::jfr_writer {

/// A recording of one chunk, which is whole between any two system calls.
///
/// The JDK's tools reject a file that is longer or shorter than its header says, and no call changes both. So the file
/// gets its full size before it gets its name, and ends in a padding event that takes no room on disk. New events are
/// written inside the padding, and last of all over its start.
class ChunkFile {
 public:
  /// Ticks are nanoseconds.
  struct Start {
    std::int64_t origin_epoch_ns = 0;  ///< Of tick 0. It is the very same in all the files of one run.
    std::int64_t ticks = 0;
    std::string_view metadata{};
    std::string_view events{};
  };

  /// Writes the file under a hidden name in the folder of `path`, and locks it. Without `mode`, the umask decides.
  std::error_code create(const std::string& path, const Start& start, std::uint64_t size, std::optional<mode_t> mode);
  /// Gives it its name, in place of any file that had that.
  std::error_code publish();

  bool fits(std::size_t bytes) const { return used_ > 0 && used_ + bytes + padding_size <= size_; }
  /// All or nothing. They must fit.
  std::error_code append(std::string_view events);
  /// For fields of a fixed width.
  std::error_code overwrite(std::uint64_t offset, std::string_view bytes) { return write_at(file_, offset, bytes); }
  std::error_code set_end(std::int64_t ticks);
  /// Puts a copy without the padding in its place. Nothing more fits after that. If it fails, all stays as it was.
  std::error_code trim();
  /// A forked child shares the lock, and would otherwise keep it.
  void unlock();

  std::uint64_t used() const { return used_; }
  std::uint64_t size() const { return size_; }
  /// What a file needs besides its metadata and events.
  static constexpr std::uint64_t overhead = 128;

 private:
  static constexpr std::uint64_t padding_size = 6;

  std::error_code open_draft();
  std::error_code abandon_draft(std::error_code error) const;

  std::string path_;
  std::string draft_;
  std::optional<mode_t> mode_;
  core::Descriptor file_{-1};
  std::int64_t start_ticks_ = 0;
  std::uint64_t used_ = 0;
  std::uint64_t size_ = 0;
};

}  // namespace gcmeter::jfr_writer
