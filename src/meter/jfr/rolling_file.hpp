#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <system_error>

#include "jfr_writer/chunk_file.hpp"

namespace gcmeter::detail::jfr {

/// The files of one recording. The newest has its path, and older ones have ".part-N" before the extension.
class RollingFile {
 public:
  RollingFile(const std::string& path, std::uint64_t max_bytes);

  /// Starts a new file, and removes the oldest to make room. The first replaces any earlier recording.
  std::error_code begin(const jfr_writer::ChunkFile::Start& start);
  jfr_writer::ChunkFile& current() { return current_; }

 private:
  struct Part {
    std::string path;
    std::uint64_t size;
  };

  std::error_code take_over();
  std::error_code set_aside();

  std::string path_;
  std::string part_prefix_;
  std::string extension_;
  std::uint64_t max_bytes_;
  std::optional<mode_t> mode_;
  jfr_writer::ChunkFile current_;
  std::deque<Part> parts_;
  std::uint64_t parts_bytes_ = 0;
  std::uint64_t parts_made_ = 0;
};

}  // namespace gcmeter::detail::jfr
