#pragma once

#include <sys/stat.h>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <tuple>

#include "sources/file.hpp"

namespace gcmeter::sources {

/// The bytes of a log that a JVM is writing, in order and once each, through its rotations. The folder may be a
/// container's, so no link in it is followed.
class RotatingFile {
 public:
  struct Where {
    File folder;
    std::string name;                               ///< As the JVM's option has it, or that of its current file.
    std::chrono::system_clock::time_point since{};  ///< Older files are of earlier runs.
    File current{};                                 ///< The file of that name, if it is open already.
    std::optional<unsigned> owner{};                ///< For a log of gcmeter's, whose files are removed once read.
  };

  explicit RotatingFile(Where where);

  /// Up to `most` of the bytes that have been written since the last call, all from one file.
  std::string read(std::size_t most);
  /// Of the file that the last bytes came from.
  const std::string& name() const { return name_; }
  bool was_found() const { return static_cast<bool>(file_); }
  /// Whether a file was emptied in place, which loses what had not been read.
  bool was_truncated() const { return was_truncated_; }

 private:
  using Time = std::chrono::nanoseconds;
  using Version = std::tuple<Time, ino_t, off_t>;
  struct Member {
    std::string name;
    std::optional<int> index;  ///< In the ring of rotated files.
    struct stat info;
  };

  static Version version_of(const struct stat& info);
  std::string read_more(std::size_t most);
  std::optional<Member> member_named(const std::string& name) const;
  bool is_current() const;
  std::optional<Member> oldest_unread();
  bool go_to_next_file();

  Where where_;
  std::string stem_;
  File file_;
  std::string name_;
  std::optional<int> index_;
  off_t offset_ = 0;
  Time newest_read_;
  std::set<Version> read_at_that_time_;  ///< File times are coarse, and several files may have the same.
  bool was_truncated_ = false;
};

}  // namespace gcmeter::sources
