#include "meter/jfr/rolling_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>

#include "core/parse.hpp"

namespace gcmeter::detail::jfr {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t files_in_a_budget = 8;
constexpr std::uint64_t least_room_for_events = 6 << 10U;
constexpr std::size_t most_parts = 1000;
constexpr std::size_t digits_of_a_part = 6;

}  // namespace

RollingFile::RollingFile(const std::string& path, std::uint64_t max_bytes) : max_bytes_{max_bytes} {
  // The host may change its folder later, and a link is to stay a link.
  std::error_code ignored;
  fs::path whole = fs::weakly_canonical(fs::absolute(path, ignored), ignored);
  path_ = whole;
  extension_ = whole.extension();
  part_prefix_ = whole.replace_extension().string() + ".part-";
}

std::error_code RollingFile::take_over() {
  const core::Descriptor earlier{::open(path_.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK)};
  if (!earlier && errno != ENOENT) return core::last_error();
  if (struct stat info{}; earlier && ::fstat(earlier.get(), &info) == 0) {
    if (!S_ISREG(info.st_mode)) return make_error_code(std::errc::not_supported);
    // Two writers would ruin it.
    if (::flock(earlier.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
      return make_error_code(std::errc::device_or_resource_busy);
    mode_ = info.st_mode & 0777U;
  }
  std::error_code error;
  for (fs::directory_iterator entry{fs::path{path_}.parent_path(), error}, end; !error && entry != end;
       entry.increment(error)) {
    const std::string_view name = entry->path().native();
    if (name.size() < part_prefix_.size() + digits_of_a_part + extension_.size() || !name.starts_with(part_prefix_) ||
        !name.ends_with(extension_))
      continue;
    if (core::to_integer(name.substr(0, name.size() - extension_.size()).substr(part_prefix_.size())))
      ::unlink(entry->path().c_str());
  }
  return {};
}

std::error_code RollingFile::set_aside() {
  std::string number = std::to_string(parts_made_ + 1);
  number.insert(0, digits_of_a_part - std::min(number.size(), digits_of_a_part), '0');
  const std::string path = part_prefix_ + number + extension_;
  // With a second name it is never missing from its path. Not every file system has those, and a user may have removed
  // it.
  if (::link(path_.c_str(), path.c_str()) != 0 && ::rename(path_.c_str(), path.c_str()) != 0 && errno != ENOENT)
    return core::last_error();
  ++parts_made_;
  parts_.push_back({path, current_.size()});
  parts_bytes_ += current_.size();
  return {};
}

std::error_code RollingFile::begin(const jfr_writer::ChunkFile::Start& start) {
  const bool is_first = current_.used() == 0;
  if (const auto error = is_first ? take_over() : std::error_code{}) return error;
  const std::uint64_t size =
      std::max(max_bytes_ / files_in_a_budget,
               jfr_writer::ChunkFile::overhead + start.metadata.size() + start.events.size() + least_room_for_events);
  // For a moment there is the current file under two names, and the next.
  for (; !parts_.empty() && (parts_bytes_ + (3 * size) > max_bytes_ || parts_.size() >= most_parts);
       parts_.pop_front()) {
    ::unlink(parts_.front().path.c_str());
    parts_bytes_ -= parts_.front().size;
  }
  if (current_.used() < current_.size() / 2) std::ignore = current_.trim();
  jfr_writer::ChunkFile next;
  std::error_code error = next.create(path_, start, size, mode_);
  if (!error && !is_first) error = set_aside();
  if (!error) error = next.publish();
  if (error) return error;
  current_.unlock();
  current_ = std::move(next);
  return {};
}

}  // namespace gcmeter::detail::jfr
