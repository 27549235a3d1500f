#include "app/recorder/jvm_files.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

namespace gcmeter::app {
namespace {

constexpr std::size_t most_waiting = 4096;
/// With the longest event after it, a batch fits the smallest file.
constexpr std::size_t bytes_in_a_batch = 4096;

std::int64_t end_of(const model::polled::Event& event) {
  return std::visit(
      [](const auto& each) {
        if constexpr (requires { each.duration; }) {
          return each.start + each.duration;
        } else {
          return each.start;
        }
      },
      event);
}

}  // namespace

/// Gets the room on disk for so many more bytes.
Result<void> JvmFiles::grow(Current& current, std::size_t bytes) {
  constexpr std::uint64_t block = 4096;
  const std::uint64_t used = current.file.used() + bytes + jfr_writer::ChunkFile::overhead;
  const auto room = std::max(static_cast<std::int64_t>((used + block - 1) / block * block), current.room);
  return folder_.make_room(room - current.room).map([&] { current.room = room; });
}

Result<void> JvmFiles::begin_file(std::int64_t origin_epoch_ns) {
  finish_file();
  const std::chrono::system_clock::time_point start{std::chrono::nanoseconds{origin_epoch_ns + written_until_}};
  const auto path = folder_.reserve(static_cast<int>(jvm_.pid), start);
  if (!path) return tl::unexpected{path.error()};
  auto next = std::make_unique<Current>(Current{*path, written_until_, origin_epoch_ns});
  std::string opening;
  jvm_.start = written_until_;
  next->encoder.add(jvm_, opening);
  const std::string& metadata = sources::polled::FileEncoder::metadata();
  auto made = grow(*next, metadata.size() + opening.size()).and_then([&]() -> Result<void> {
    std::error_code error = next->file.create(*path, {origin_epoch_ns, written_until_, metadata, opening},
                                              static_cast<std::uint64_t>(folder_.file_size()), S_IRUSR | S_IWUSR);
    if (!error) error = next->file.publish();
    return error ? tl::unexpected{error.message()} : Result<void>{};
  });
  if (!made) {
    folder_.release(*path, next->room);
    return made;
  }
  current_ = std::move(next);
  return {};
}

void JvmFiles::finish_file() {
  if (!current_) return;
  // Without the room for a copy, it keeps its padding. If someone has removed it, the copy brings it back.
  std::ignore = current_->file.trim();
  folder_.release(current_->path, current_->room);
  current_.reset();
}

Result<void> JvmFiles::write_some(std::int64_t now, std::int64_t origin_epoch_ns) {
  const bool is_over = !current_ || current_->origin_epoch_ns != origin_epoch_ns ||
                       written_until_ - current_->start >= folder_.file_age().count() ||
                       ::access(current_->path.c_str(), F_OK) != 0;
  if (auto begun = is_over ? begin_file(origin_epoch_ns) : Result<void>{}; !begun) return begun;
  // The encoder remembers which strings the file has, so it is copied in case the write fails.
  sources::polled::FileEncoder encoder = current_->encoder;
  std::string bytes;
  std::int64_t until = written_until_;
  auto next = waiting_.begin();
  for (; next != waiting_.end() && bytes.size() < bytes_in_a_batch; ++next) {
    encoder.add(*next, bytes);
    until = std::max(until, end_of(*next));
  }
  if (!current_->file.fits(bytes.size())) {
    if (current_->start == written_until_) return failure("the limit on the size of files is too low");
    return begin_file(origin_epoch_ns);
  }
  if (auto grown = grow(*current_, bytes.size()); !grown) {
    // Only a finished file can be removed to make room.
    finish_file();
    return grown;
  }
  if (const auto error = current_->file.append(bytes)) return tl::unexpected{error.message()};
  current_->encoder = std::move(encoder);
  waiting_.erase(waiting_.begin(), next);
  written_until_ = waiting_.empty() ? std::max(now, until) : until;
  std::ignore = current_->file.set_end(written_until_);
  return {};
}

void JvmFiles::flush(std::int64_t now, std::int64_t origin_epoch_ns) {
  // Another JVM's failure is noted here too, or the record would seem complete. It may have cost some seconds.
  constexpr std::int64_t in_doubt_ns = 6'000'000'000;
  const auto before = std::exchange(flushed_at_, std::chrono::steady_clock::now());
  if (folder_.has_failed_since(before)) {
    const std::int64_t start = std::max<std::int64_t>(now - in_doubt_ns, 0);
    add(model::polled::WriteFailure{start, now - start});
  }
  Result<void> written;
  while (written && !waiting_.empty()) written = write_some(now, origin_epoch_ns);
  if (written) return;
  folder_.report_failure(written.error());
  if (waiting_.size() < most_waiting) return;
  // The next file starts later, so that the gap shows.
  waiting_.clear();
  finish_file();
  written_until_ = now;
}

}  // namespace gcmeter::app
