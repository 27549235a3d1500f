#include "sources/hotspot_log/overlap.hpp"

#include <algorithm>
#include <utility>

#include "sources/text/scan.hpp"

namespace gcmeter::sources::hotspot_log {
namespace {

std::size_t hash_of(std::string_view line) {
  return std::hash<std::string_view>{}(trim_end(line));
}

}  // namespace

bool is_file_header(std::string_view line) {
  return line.starts_with("OpenJDK ") || line.starts_with("Java HotSpot") || line.starts_with("Memory: ") ||
         line.starts_with("CommandLine flags") || (line.size() > 20 && line.substr(20).starts_with("GC log file"));
}

void Opening::add(std::string_view line) {
  lines.push_back(hash_of(line));
  // Phases take so little time that their figures repeat.
  if ((contains(line, "Pause ") && line.ends_with("ms")) || contains(line, " secs]") || contains(line, "Total"))
    ++timings;
}

OverlapFinder::OverlapFinder(std::vector<Opening> openings)
    : openings_{std::move(openings)}, matches_(openings_.size()) {
  for (std::size_t file = 0; file < openings_.size(); ++file) {
    const auto& lines = openings_[file].lines;
    for (std::size_t skipped = 0; skipped < std::min<std::size_t>(2, lines.size()); ++skipped)
      starts_.emplace(lines[skipped], std::pair{file, skipped});
  }
}

void OverlapFinder::on_line(std::string_view line) {
  const std::size_t hash = hash_of(line);
  std::erase_if(unconfirmed_, [&](std::size_t file) {
    auto& match = matches_[file];
    if (!match) return true;
    const std::size_t next = lines_read_ - match->first_line + match->skipped;
    const auto& expected = openings_[file].lines;
    if (next < expected.size() && expected[next] != hash) match.reset();
    return !match || next >= expected.size();
  });
  for (auto [start, end] = starts_.equal_range(hash); start != end; ++start) {
    const auto [file, skipped] = start->second;
    if (matches_[file] || openings_[file].lines.empty()) continue;
    matches_[file] = {lines_read_, skipped};
    unconfirmed_.push_back(file);
  }
  ++lines_read_;
}

bool OverlapFinder::overlaps(std::size_t file) const {
  const auto& match = matches_[file];
  // Rows of zeros repeat, so a few lines prove nothing where the first is not among them.
  return match && (match->skipped == 0 || lines_read_ - match->first_line >= 8);
}

std::optional<std::size_t> OverlapFinder::take(std::size_t file) {
  if (!overlaps(file)) matches_[file].reset();
  openings_[file].lines = {};
  const auto match = std::exchange(matches_[file], std::nullopt);
  return match ? std::optional{lines_read_ - match->first_line + match->skipped} : std::nullopt;
}

}  // namespace gcmeter::sources::hotspot_log
