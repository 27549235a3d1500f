#include "app/recorder/jvm_files.hpp"

#include <sys/stat.h>

#include <algorithm>

namespace gcmeter::app {
namespace {

constexpr std::size_t most_waiting = 4096;
/// With the longest event after it, a batch fits the smallest file.
constexpr std::size_t batch_bytes = 4096;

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

Result<void> JvmFiles::begin_file(std::int64_t origin_epoch_ns) {
  finish_file();
  const std::chrono::system_clock::time_point start{std::chrono::nanoseconds{origin_epoch_ns + written_until_}};
  const auto path = folder_.reserve(static_cast<int>(jvm_.pid), start);
  if (!path) return tl::unexpected{path.error()};
  auto next = std::make_unique<Current>(Current{*path, written_until_, origin_epoch_ns});
  std::string opening;
  jvm_.start = written_until_;
  next->encoder.add(jvm_, opening);
  std::error_code error =
      next->file.create(*path, {origin_epoch_ns, written_until_, sources::polled::FileEncoder::metadata(), opening},
                        static_cast<std::uint64_t>(folder_.file_size()), S_IRUSR | S_IWUSR);
  if (!error) error = next->file.publish();
  if (error) {
    folder_.release(*path, 0);
    return tl::unexpected{error.message()};
  }
  current_ = std::move(next);
  return {};
}

void JvmFiles::finish_file() {
  if (!current_) return;
  // Without the room for a copy, it keeps its padding.
  std::ignore = current_->file.trim();
  folder_.release(current_->path, static_cast<std::int64_t>(current_->file.size()));
  current_.reset();
}

Result<void> JvmFiles::write_some(std::int64_t now, std::int64_t origin_epoch_ns) {
  const bool is_over = !current_ || current_->origin_epoch_ns != origin_epoch_ns ||
                       written_until_ - current_->start >= folder_.file_age().count();
  if (auto begun = is_over ? begin_file(origin_epoch_ns) : Result<void>{}; !begun) return begun;
  // The words that a failed write defined are not in the file.
  sources::polled::FileEncoder encoder = current_->encoder;
  std::string bytes;
  std::int64_t until = written_until_;
  auto next = waiting_.begin();
  for (; next != waiting_.end() && bytes.size() < batch_bytes; ++next) {
    encoder.add(*next, bytes);
    until = std::max(until, end_of(*next));
  }
  if (!current_->file.fits(bytes.size())) {
    if (current_->start == written_until_) return failure("the limit on the size of files is too low");
    return begin_file(origin_epoch_ns);
  }
  if (const auto error = current_->file.append(bytes)) return tl::unexpected{error.message()};
  current_->encoder = std::move(encoder);
  waiting_.erase(waiting_.begin(), next);
  written_until_ = waiting_.empty() ? std::max(now, until) : until;
  std::ignore = current_->file.set_end(written_until_);
  return {};
}

void JvmFiles::flush(std::int64_t now, std::int64_t origin_epoch_ns) {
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
