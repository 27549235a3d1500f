#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "model/result.hpp"
#include "sources/file.hpp"

namespace gcmeter::app {

/// The recorder's folder, which it keeps within an age and a size. It touches only files that have names of its own.
/// Sizes are those on disk: a file that is still being written is mostly a hole, which takes no room.
class RecordFolder {
 public:
  using Report = std::function<void(const std::string&)>;
  struct Limits {
    std::chrono::nanoseconds keep = std::chrono::days{7};
    std::int64_t max_bytes = std::int64_t{1} << 30;
  };

  /// Makes the folder if need be, and locks it. `report` is told when writing begins to fail.
  static Result<std::unique_ptr<RecordFolder>> open(const std::string& path, Limits limits, Report report);

  /// The length of a file while it is written, and the age at which the next begins.
  std::int64_t file_size() const;
  std::chrono::nanoseconds file_age() const;

  /// To be called every second. It removes the files that are too old, and makes the folder anew if it is gone.
  void maintain();

  /// The path for a new file. `release` must follow.
  Result<std::string> reserve(int pid, std::chrono::system_clock::time_point start);
  /// Removes old files until an unfinished one can grow by so many bytes.
  Result<void> make_room(std::int64_t bytes);
  /// The file is finished, or was never made. `bytes` is all the room that it was given.
  void release(const std::string& path, std::int64_t bytes);

  void report_failure(const std::string& reason);
  bool has_failed_since(std::chrono::steady_clock::time_point time) const { return failed_at_ >= time; }

 private:
  struct Finished {
    std::string path;
    std::int64_t size;
    std::chrono::system_clock::time_point end;
  };

  Result<void> make_and_lock();
  void take_over_files();
  void remove_oldest();

  std::string path_;
  Limits limits_;
  Report report_;
  sources::File lock_;
  std::deque<Finished> finished_;  ///< Oldest first.
  std::int64_t bytes_ = 0;         ///< Of all files, finished or not.
  std::int64_t open_files_ = 0;
  std::int64_t files_made_ = 0;
  std::chrono::steady_clock::time_point next_report_;
  std::optional<std::chrono::steady_clock::time_point> failed_at_;
};

}  // namespace gcmeter::app
