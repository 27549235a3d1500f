#pragma once

#include <fcntl.h>
#include <sys/stat.h>

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gcmeter::sources {

/// An owned file descriptor, closed on exec. Where a call fails, `errno` says why.
class File {
 public:
  File() = default;
  explicit File(int descriptor) : descriptor_{descriptor} {}
  File(File&& other) noexcept : descriptor_{std::exchange(other.descriptor_, -1)} {}
  File& operator=(File&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  static File open(const std::string& path, int flags = O_RDONLY);
  /// Opens a path relative to this directory.
  File open_inside(const std::string& path, int flags = O_RDONLY) const;

  File duplicate() const { return File{::fcntl(descriptor_, F_DUPFD_CLOEXEC, 0)}; }

  explicit operator bool() const { return descriptor_ >= 0; }
  int descriptor() const { return descriptor_; }
  /// Descriptors are handed out lowest first, so a high one means that few are left.
  bool can_be_kept() const;

  /// All zeros if it cannot be read.
  struct stat status() const;
  /// Where a link in this directory leads. Empty if it cannot be read.
  std::string link_target(const std::string& name) const;

  /// One read from offset 0, which makes a file in /proc produce its current text.
  std::optional<std::string_view> read_start(std::span<char> buffer) const;
  /// Reads from the current position to the end, or until `limit` bytes have come.
  std::optional<std::string> read_rest(std::size_t limit) const;
  /// The names in this directory, without "." and "..".
  std::vector<std::string> entries() const;

 private:
  int descriptor_ = -1;
};

/// Closes the file on a thread of its own, which has the caller's signal mask. The last close of a deleted file frees
/// its blocks, and on a busy disk that waits for tens of milliseconds.
void close_in_background(File file);

/// Raises the soft limit to the hard one.
void allow_more_descriptors();

/// The system's text for the current `errno`.
std::string last_error();

}  // namespace gcmeter::sources
