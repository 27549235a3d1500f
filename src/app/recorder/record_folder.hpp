#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <string>

#include "model/result.hpp"
#include "sources/file.hpp"

namespace gcmeter::app {

/// The recorder's folder, which it keeps within an age and a size. It touches only files that have names of its own.
class RecordFolder {
 public:
  using Report = std::function<void(const std::string&)>;
  struct Limits {
    std::chrono::nanoseconds keep = std::chrono::days{7};
    std::int64_t max_bytes = std::int64_t{1} << 30;
  };

  /// Makes the folder if need be, and locks it. `report` is told when writing begins to fail.
  static Result<std::unique_ptr<RecordFolder>> open(const std::string& path, Limits limits, Report report);

  /// The size of a file while it is written, and the age at which the next begins.
  std::int64_t file_size() const;
  std::chrono::nanoseconds file_age() const;

  /// Makes room for a new file, and returns its path. `release` must follow.
  Result<std::string> reserve(int pid, std::chrono::system_clock::time_point start);
  /// The file is finished and has this size, or was never made and has none.
  void release(const std::string& path, std::int64_t size);
  void remove_old_files();
  void report_failure(const std::string& reason);

 private:
  struct Finished {
    std::string path;
    std::int64_t size;
    std::chrono::system_clock::time_point end;
  };

  void take_over_files();
  void remove_oldest();

  std::string path_;
  Limits limits_;
  Report report_;
  sources::File lock_;
  std::deque<Finished> finished_;  ///< Oldest first.
  std::int64_t finished_bytes_ = 0;
  std::int64_t open_files_ = 0;
  std::int64_t files_made_ = 0;
  std::chrono::steady_clock::time_point next_report_;
};

}  // namespace gcmeter::app
