#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace gcmeter::sources::hotspot_log {

/// The first lines of a file, as hashes: enough of them to hold figures that no other run would repeat.
struct Opening {
  std::vector<std::size_t> lines{};
  std::size_t timings = 0;

  bool is_enough() const { return timings >= 4 || lines.size() >= 2000; }
  void add(std::string_view line);
};

/// JDK 8 repeats its header in each file of a rotated set, so those lines say nothing about overlap.
bool is_file_header(std::string_view line);

/// Finds files that start inside what has been read, by looking for their openings in it.
class OverlapFinder {
 public:
  explicit OverlapFinder(std::vector<Opening> openings);

  void on_line(std::string_view line);
  /// Forgets a file, and returns how many of its lines have been read already, if it overlaps.
  std::optional<std::size_t> take(std::size_t file);
  bool overlaps(std::size_t file) const;

 private:
  struct Match {
    std::size_t first_line = 0;  ///< In the count of lines read.
    std::size_t skipped = 0;     ///< 1 if the file's first line is not there, as when it is cut.
  };

  std::vector<Opening> openings_;
  std::vector<std::optional<Match>> matches_;
  std::unordered_multimap<std::size_t, std::pair<std::size_t, std::size_t>> starts_;
  std::vector<std::size_t> unconfirmed_;
  std::size_t lines_read_ = 0;
};

}  // namespace gcmeter::sources::hotspot_log
